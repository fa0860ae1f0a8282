// Which of a word's lines a view shows, and in what order.

// For each scope, the text to search and where it starts in the line.
const SCOPES = {
  line: { text: textOf, start: () => 0 },
  left: { text: (line) => line.left, start: () => 0 },
  right: { text: (line) => line.right, start: (line) => line.left.length + line.keyword.length },
  source: { text: sourceOf, start: () => 0 },
};

// Chinese has no spaces, so there a context sorts character by character.
const SORT_UNIT = /\p{Script=Han}|[^\p{Script=Han}\p{P}\p{S}\s]+/gu;
const SORT_REACH = 32;
const sortUnits = (text) => text.match(SORT_UNIT) ?? [];

function alphabetical({ lines, lang }, key) {
  const { compare } = new Intl.Collator(lang || "en");
  const keys = lines.map((line) => key(line).toLowerCase());
  const order = Array.from(lines.keys()).sort((a, b) => compare(keys[a], keys[b]));
  return order.map((index) => lines[index]);
}

const SORTS = {
  corpus: (word) => word.lines,
  left: (word) =>
    alphabetical(word, (l) => sortUnits(l.left.slice(-SORT_REACH)).reverse().join(" ")),
  right: (word) => alphabetical(word, (l) => sortUnits(l.right.slice(0, SORT_REACH)).join(" ")),
  typical: (word) => word.lines.toSorted((a, b) => b.probability - a.probability),
  doubtful: (word) => word.lines.toSorted((a, b) => a.probability - b.probability),
  date: (word) => alphabetical(word, (line) => line.date || "undated"),
};

/** The lines that hold the phrase or, if none does, those that hold each of its words. */
function searched(lines, { search, scope, parts }) {
  const { text } = SCOPES[scope];
  const holding = (queries) => {
    const patterns = queries.map((query) => patternFor(query, Boolean(parts)));
    const found = lines.filter((line) => patterns.every((each) => holds(text(line), each)));
    return { lines: found, patterns };
  };
  if (!search.trim()) return { lines, patterns: [] };
  const [phrase, words] = [holding([search]), search.trim().split(/\s+/)];
  return phrase.lines.length || words.length === 1 ? phrase : holding(words);
}

const regionOf = (view) => (view.region ? view.region.split(",").map(Number) : null);

/** Keep the lines of the view's dates, region, field and state, of whatever sense. */
function narrowed(word, lines, view) {
  const { from, to, field, value, only } = view;
  if (only === "checked") lines = lines.filter((line) => line.isChecked);
  if (from || to) lines = lines.filter((line) => isWithin(line.date, from, to));
  if (field) lines = lines.filter((line) => word.fields[field]?.[line.row] === value);
  if (!view.region) return lines;
  const [left, bottom, right, top] = regionOf(view);
  return lines.filter(({ x, y }) => left <= x && x <= right && bottom <= y && y <= top);
}
