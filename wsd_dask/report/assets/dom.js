// Small helpers. Every string reaches the page as a text node, never as markup.

const byId = (id) => document.getElementById(id);

/** A new element. Children are nodes or strings. */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const div = (className, ...children) => make("div", { className }, ...children);
const span = (className, ...children) => make("span", { className }, ...children);

function styled(element, style) {
  Object.assign(element.style, style);
  return element;
}

const COLOURS = document.documentElement.dataset.colours.split(" ");
const colourOf = (sense) => COLOURS[sense % COLOURS.length];
const dot = (sense) => styled(span("dot"), { background: colourOf(sense) });

/** The pieces of a bar that is divided among senses: `[sense, size]` each. */
const segments = (sizes) =>
  sizes
    .filter(([, size]) => size > 0)
    .map(([sense, size]) =>
      styled(span(""), { background: colourOf(sense), flexGrow: size * 100 }),
    );

const NUMBERS = new Intl.NumberFormat("en");
const number = (value) => NUMBERS.format(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(share * 100)}%`;
}

/** Finds what a user typed, whatever its case and spacing. Null for an empty query. */
function patternFor(query) {
  if (!query.trim()) return null;
  const literal = query.normalize().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(literal.replace(/\s+/g, "\\s+").replace(/['’]/g, "['’]"), "giu");
}

/** The `[start, end]` of each match. */
const matchesIn = (text, pattern) =>
  pattern ? Array.from(text.matchAll(pattern), (m) => [m.index, m.index + m[0].length]) : [];

/** Nodes for a text that begins at `offset` in the string where `matches` were found. */
function marked(text, matches, offset = 0) {
  const nodes = [];
  let done = 0;
  for (const match of matches) {
    const [start, end] = match.map((place) => clamp(place - offset, 0, text.length));
    if (start === end) continue;
    nodes.push(text.slice(done, start), make("mark", {}, text.slice(start, end)));
    done = end;
  }
  return [...nodes, text.slice(done)];
}

/** A line centred on its keyword. */
function kwic({ left, keyword, right }, matches = []) {
  const part = (text, offset) => span("", ...marked(text, matches, offset));
  return div(
    "kwic",
    span("left", part(left, 0)),
    make("b", {}, part(keyword, left.length)),
    span("right", part(right, left.length + keyword.length)),
  );
}

/** A line in full, with what is known of it underneath. */
const quotation = ({ left, keyword, right }, lang, ...caption) => [
  make("p", { className: "quotation", lang }, left, make("b", {}, keyword), right),
  make("p", { className: "note" }, ...caption),
];
