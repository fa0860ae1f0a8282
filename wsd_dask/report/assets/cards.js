/** The heading of a word, and a card for each of its senses. */
class Cards {
  #word;
  #onRename;
  #go;

  constructor({ onRename, go }) {
    this.#onRename = onRename;
    this.#go = go;
  }

  /** Cards that are there already are updated in place, so that the focus stays where it is. */
  show(word) {
    const cards = byId("cards");
    if (word !== this.#word) cards.replaceChildren();
    this.#word = word;
    const { revision, senses, counts, entry, lang } = word;
    const sizes = revision.byGroup(counts);
    const count = revision.groups.filter((group, i) => sizes[i] && !group.isNone).length;
    byId("heading").replaceChildren(make("span", { lang }, entry.text));
    byId("totals").textContent =
      `${counted(count, "sense")} in ${counted(entry.occurrences, "occurrence")}`;
    byId("shares").replaceChildren(...revision.bar(counts));
    while (cards.children.length > senses.length) cards.lastChild.remove();
    senses.forEach((_, index) =>
      this.#update(cards.children[index] ?? cards.appendChild(this.#card(index)), index),
    );
  }

  #update(card, index) {
    const { revision, senses, counts, entry } = this.#word;
    const { id, name, isNew } = revision.senses[index];
    const group = revision.groupOf[index];
    const write = (selector, text) => (card.querySelector(selector).textContent = text);
    const others = revision.senses.filter((_, i) => i !== index && revision.groupOf[i] === group);
    const together = revision.byGroup(counts)[revision.groups.indexOf(group)] / entry.occurrences;
    card.style.setProperty("--sense", group.colour);
    card.classList.toggle("none", folded(name) === NONE && (isNew || name === entry.names[index]));
    write(".name", name === id && !isNew ? senses[index].gist : group.name);
    write(".share", percent(counts[index] / entry.occurrences));
    write(".all-lines", counted(counts[index], "occurrence"));
    const notes = [
      others.length &&
        `Merged with ${others.map((each) => each.id).join(", ")}: ${percent(together)} together.`,
      isNew &&
        !others.length &&
        !group.isNone &&
        "New. Run wsd refine to find more lines like yours.",
    ];
    write(".merged", notes.filter(Boolean).join(" "));
    const input = card.querySelector("input");
    Object.assign(input, { placeholder: id, ariaLabel: `Name for ${id}` });
    if (input !== document.activeElement) input.value = name;
  }

  #card(index) {
    const word = this.#word;
    const { lang } = word;
    const sense = word.senses[index];
    const current = () => word.revision.senses[index];
    const showLines = (search) =>
      this.#go(
        { ...PLAIN_VIEW, word: word.entry.text, sense: current().id, search },
        { reveal: true, focus: true },
      );

    let edit; // all that is typed at one go is one edit, and is kept from its first letter
    const name = make("input", {
      spellcheck: false,
      autocomplete: "off",
      oninput: () =>
        (edit = this.#onRename(current().id, oneLine(name.value.normalize()).trim(), edit)),
      onchange: () => ([name.value, edit] = [current().name]),
    });
    const plain = (text) => make("span", { className: "term", lang }, text);
    const searchable = (text) => {
      const pattern = patternFor(text);
      // A word can tell senses apart from further away than a line reaches.
      if (!word.lines.some((line) => line.tagged === index && holds(textOf(line), pattern)))
        return make(
          "span",
          { className: "term far", lang, title: "Not in the lines shown here" },
          text,
        );
      return button(
        { className: "term", lang, title: "Find its lines", onclick: () => showLines(text) },
        text,
      );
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
        make("h2", { lang }, span("rank", `${index + 1}`), span("name")),
        span("share"),
        make("label", { className: "note" }, "Name", name),
        button({
          className: "all-lines link",
          title: "Show its lines",
          onclick: () => showLines(""),
        }),
      ),
      make("p", { className: "merged note", role: "status" }),
      make("dl", {}, ...terms),
      this.#examples("Most typical", sense.typical, true),
      this.#examples("Most doubtful", sense.doubtful, false),
    );
  }

  #examples(title, rows, open) {
    const word = this.#word;
    const examples = rows.map((row) => {
      const line = word.lines[row];
      const summary = make("summary", { lang: word.lang }, kwic(line));
      const detail = div("detail");
      const ontoggle = async () =>
        detail.replaceChildren(
          word.caption(line),
          quotation(await word.inParagraph(line), word.lang),
        );
      return make("details", { className: "example", ontoggle }, summary, detail);
    });
    const properties = { className: "examples", open, hidden: !rows.length };
    return make("details", properties, make("summary", {}, title), ...examples);
  }
}
