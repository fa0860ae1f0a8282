// A line of text around its keyword.

/** Nodes for a text that begins at `offset` in the string where `matches` were found. */
function marked(text, matches, offset = 0) {
  const nodes = [];
  let done = 0;
  for (const match of matches) {
    const [start, end] = match.map((place) => clamp(place - offset, done, text.length));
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

/** A line as running text. */
const quotation = ({ left, keyword, right }, lang) =>
  make("p", { className: "quotation", lang }, left, make("b", {}, keyword), right);

const sourceOf = (line) => [line.date, line.title, line.document].filter(Boolean).join(" · ");
