/** The list of the report's words, with a box to find one. */
class WordList {
  #entries;
  #list;

  constructor(entries, { revisionOf, onChoose }) {
    this.#entries = entries;
    this.#list = new VirtualList(byId("word-list"), {
      onChoose,
      drawRow: (entry) => [
        make("span", { className: "text", lang: languageOf(entry.text) }, entry.text),
        span("count", number(entry.occurrences)),
        span("bar", ...revisionOf(entry).bar(entry.shares)),
      ],
    });
    byId("words").hidden = entries.length < 2;
    byId("word-filter").oninput = () => this.#filter();
    byId("word-filter").onkeydown = (event) => {
      const [first] = this.#list.items;
      if (!first || event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      byId("word-list").focus();
      onChoose(first);
    };
    this.#filter();
  }

  show(entry) {
    this.#list.goTo(entry);
  }

  #filter() {
    const entries = this.#entries;
    const pattern = patternFor(byId("word-filter").value, true);
    const place = (entry) => entry.text.search(pattern);
    const closestFirst = (a, b) => place(a) - place(b) || a.text.length - b.text.length;
    const found = pattern
      ? entries.filter((entry) => place(entry) >= 0).sort(closestFirst)
      : entries;
    const part = pattern ? `${number(found.length)} of ` : "";
    byId("word-count").textContent = part + counted(entries.length, "word");
    this.#list.show(found);
  }
}
