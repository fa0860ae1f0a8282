/** The heading of a word, and a card for each of its senses. */
class Cards {
  #word;
  #onRename;
  #onSearch;

  constructor({ onRename, onSearch }) {
    this.#onRename = onRename;
    this.#onSearch = onSearch;
  }

  show(word) {
    this.#word = word;
    byId("heading").replaceChildren(make("span", { lang: word.lang }, word.text));
    byId("cards").replaceChildren(...word.senses.map((sense, index) => this.#card(sense, index)));
    this.regroup();
  }

  /** Update the cards in place, so that the focus stays where it is. */
  regroup() {
    const { occurrences, senses, shares, groups, groupOf } = this.#word;
    byId("totals").textContent =
      `${counted(groups.length, "sense")} in ${counted(occurrences, "occurrence")}`;
    byId("shares").replaceChildren(...segments(byGroup(groups, shares)));
    groupOf.forEach(({ first, members }, index) => {
      const card = byId("cards").children[index];
      const others = members.filter((sense) => sense !== index).map((sense) => senses[sense].id);
      const together = percent(sum(members.map((sense) => senses[sense].share)));
      card.style.setProperty("--sense", colourOf(first));
      card.querySelector(".merged").textContent = others.length
        ? `Merged with ${others.join(", ")}: ${together} together.`
        : "";
    });
  }

  #card(sense, index) {
    const { lang } = this.#word;
    const currentName = () => this.#word.groupOf[index].name;
    const name = make("input", {
      value: currentName(),
      placeholder: sense.id,
      ariaLabel: `Name for ${sense.id}`,
      spellcheck: false,
      oninput: () => this.#onRename(index, name.value),
      onchange: () => (name.value = currentName()),
    });
    const plain = (text) => make("span", { className: "term", lang }, text);
    const searchable = (text) => {
      const onclick = () => this.#onSearch(index, text);
      return make("button", { className: "term", lang, title: "Find its lines", onclick }, text);
    };
    const terms = [
      ["Substitutes", sense.substitutes.map(plain)],
      ["Telling words", sense.telling_words.map(searchable)],
      ["Collocations", sense.collocations.map(searchable)],
    ]
      .filter(([, items]) => items.length)
      .flatMap(([title, items]) => [make("dt", {}, title), make("dd", {}, ...items)]);

    return make(
      "section",
      { className: "card panel" },
      make(
        "header",
        {},
        make("h2", { lang }, span("rank", `${index + 1}`), sense.name),
        span("share", percent(sense.share)),
        make("label", { className: "note" }, "Name", name),
        span("note", counted(sense.count, "occurrence")),
      ),
      make("p", { className: "merged note", role: "status" }),
      make("dl", {}, ...terms),
      this.#examples("Most typical", sense.typical, true),
      this.#examples("Most doubtful", sense.doubtful, false),
    );
  }

  #examples(title, lines, open) {
    const { lang } = this.#word;
    const rows = lines.map((line) => {
      const full = quotation(line, lang, `${percent(line.probability)} sure · ${line.document}`);
      return make(
        "details",
        { className: "example" },
        make("summary", { lang }, kwic(line)),
        ...full,
      );
    });
    const properties = { className: "examples", open, hidden: !rows.length };
    return make("details", properties, make("summary", {}, title), ...rows);
  }
}
