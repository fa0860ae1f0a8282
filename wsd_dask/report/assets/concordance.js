// For each scope, the text to search and where it starts in the line.
const SCOPES = {
  whole: { text: textOf, start: () => 0 },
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

/** Every line of a word, searched, sorted and filtered by sense. */
class Concordance {
  #word;
  #sorted;
  #pattern = null;
  #sense = null;
  #selected = null;
  #onFilter;
  #list = new VirtualList(byId("lines"), {
    drawRow: (line) => this.#row(line),
    onChoose: (line) => this.select(line),
  });

  constructor({ onFilter }) {
    this.#onFilter = onFilter;
    byId("search").addEventListener("input", () => this.#filter());
    byId("scope").addEventListener("change", () => this.#filter());
    byId("sort").addEventListener("change", () => this.#sort());
  }

  show(word) {
    this.#word = word;
    this.#sense = this.#selected = null;
    byId("search").value = "";
    byId("lines").lang = word.lang;
    const { lines, occurrences } = word;
    byId("sample").textContent =
      lines.length < occurrences
        ? `A random sample of ${number(lines.length)} of the ${number(occurrences)} occurrences.`
        : "Every occurrence.";
    this.#sort();
  }

  regroup() {
    this.#filter();
  }

  /** Show the lines of one sense that hold a text. */
  search(sense, text) {
    this.#sense = sense;
    byId("search").value = text;
    byId("scope").value = "whole";
    this.#filter();
    this.reveal();
  }

  reveal() {
    byId("concordance").scrollIntoView({ block: "nearest" });
    byId("lines").focus({ preventScroll: true });
  }

  select(line) {
    this.#selected = line;
    this.#list.select(line);
    const hint = make("p", { className: "note" }, "Choose a line to read it with its source.");
    byId("detail").replaceChildren(...(line ? describe(this.#word, line) : [hint]));
  }

  #sort() {
    this.#sorted = SORTS[byId("sort").value](this.#word);
    this.#selected = null;
    this.#filter();
  }

  #filter() {
    const { groupOf, lines } = this.#word;
    const { text } = SCOPES[byId("scope").value];
    const pattern = (this.#pattern = patternFor(byId("search").value));
    const found = pattern ? this.#sorted.filter((l) => text(l).search(pattern) >= 0) : this.#sorted;
    const group = groupOf[this.#sense];
    const shown = group ? found.filter((line) => groupOf[line.sense] === group) : found;

    const part = shown.length < lines.length ? `${number(shown.length)} of ` : "";
    byId("line-count").textContent = part + counted(lines.length, "line");
    this.#drawSenseFilter(found);
    this.#list.show(shown);
    this.select(shown.includes(this.#selected) ? this.#selected : null);
    this.#onFilter(shown);
  }

  #drawSenseFilter(found) {
    const { senses, groups, groupOf } = this.#word;
    const counts = senses.map(() => 0);
    for (const line of found) counts[line.sense]++;
    const buttons = [[null, found.length], ...byGroup(groups, counts)].map(([sense, count], i) => {
      const label = sense === null ? ["All"] : [dot(sense), labelOf(this.#word, groupOf[sense])];
      const onclick = () => {
        this.#sense = sense;
        this.#filter();
        byId("sense-filter").children[i].focus();
      };
      const ariaPressed = groupOf[sense] === groupOf[this.#sense];
      return make("button", { onclick, ariaPressed }, ...label, span("count", number(count)));
    });
    byId("sense-filter").replaceChildren(...buttons);
  }

  #row(line) {
    const scope = SCOPES[byId("scope").value];
    const matches = matchesIn(scope.text(line), this.#pattern).map((match) =>
      match.map((place) => place + scope.start(line)),
    );
    const [inLine, inSource] = scope === SCOPES.source ? [[], matches] : [matches, []];
    const group = this.#word.groupOf[line.sense];
    return [
      span("sense", dot(group.first), group.name),
      kwic(line, inLine),
      span("source", ...marked(sourceOf(line), inSource)),
    ];
  }
}
