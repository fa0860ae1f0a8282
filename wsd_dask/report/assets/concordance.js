/** The list of lines. One is current, and opens to show its paragraph; several can be selected. */
class Concordance {
  #word;
  #scope;
  #patterns = [];
  #ticked = new Set();
  #anchor = null; // where a range of lines begins
  #paragraph = null; // the current line with the text around it, once that is unpacked
  #onSelect;
  #list = new VirtualList(byId("lines"), {
    drawRow: (line, isCurrent) => this.#row(line, isCurrent),
    isSelected: (line) =>
      this.#ticked.size ? this.#ticked.has(line) : line === this.#list.current,
    onChoose: (line, event) => this.#choose(line, event),
  });

  constructor({ onSelect }) {
    this.#onSelect = onSelect;
    const lines = byId("lines");
    lines.addEventListener("keydown", (event) => this.#press(event));
    // Shift and click would otherwise select the text between two rows.
    lines.addEventListener("mousedown", (event) => event.shiftKey && event.preventDefault());
    byId("select-all").onclick = () => this.#tick(this.#ticked.size ? [] : this.lines);
  }

  get lines() {
    return this.#list.items;
  }

  /** The lines that a correction would apply to. */
  get selection() {
    const { current } = this.#list;
    return this.#ticked.size
      ? this.lines.filter((line) => this.#ticked.has(line))
      : current
        ? [current]
        : [];
  }

  show(word, lines, { scope, patterns, inPlace }) {
    [this.#word, this.#scope, this.#patterns] = [word, SCOPES[scope], patterns];
    byId("lines").lang = word.lang;
    if (this.#ticked.size) this.#ticked = new Set(lines.filter((line) => this.#ticked.has(line)));
    this.#list.show(lines, { inPlace });
    this.#announce();
  }

  /** Make a line current, or none, with nothing else selected. */
  goTo(line) {
    this.#ticked.clear();
    this.#open(line);
  }

  focus() {
    byId("lines").focus({ preventScroll: true });
  }

  /** Take the focus, with a line to act on. */
  enter() {
    this.focus();
    if (!this.#list.current) this.goTo(this.lines.find((line) => !line.isChecked) ?? this.lines[0]);
  }

  async #open(line) {
    const show = () => {
      this.#list.goTo(line);
      byId("lines").querySelector(".current")?.scrollIntoView({ block: "nearest" });
    };
    this.#anchor = line;
    show();
    this.#announce();
    if (!line) return;
    const paragraph = await this.#word.inParagraph(line);
    if (line !== this.#list.current) return;
    this.#paragraph = { line, paragraph };
    show();
  }

  #choose(line, { target, shiftKey, ctrlKey, metaKey, type }) {
    this.focus();
    if (target.closest(".detail")) return;
    const isClick = type === "click";
    if (shiftKey && this.lines.includes(this.#anchor)) {
      const ends = [this.#anchor, line].map((each) => this.lines.indexOf(each));
      const range = this.lines.slice(Math.min(...ends), Math.max(...ends) + 1);
      this.#ticked = new Set(isClick ? [...this.#ticked, ...range] : range);
      this.#list.goTo(line);
      this.#announce();
    } else if (isClick && (ctrlKey || metaKey || target.matches(".box"))) {
      this.#toggle(line, target.matches(".box") ? [...this.#ticked] : this.selection);
    } else if (isClick) {
      this.goTo(line === this.#list.current && !this.#ticked.size ? null : line);
    } else {
      this.#open(line); // the arrow keys pass over a selection and leave it as it is
    }
  }

  #press(event) {
    const { key, ctrlKey, metaKey } = event;
    if (key === " " && this.#list.current) this.#toggle(this.#list.current, [...this.#ticked]);
    else if (key === "a" && (ctrlKey || metaKey)) this.#tick(this.lines);
    else if (key === "Escape") this.goTo(null);
    else return;
    event.preventDefault();
  }

  #toggle(line, among) {
    this.#anchor = line;
    this.#tick(among.includes(line) ? among.filter((each) => each !== line) : [...among, line]);
  }

  #tick(lines) {
    this.#ticked = new Set(lines);
    this.#list.redraw();
    this.#announce();
  }

  #announce() {
    byId("select-all").textContent = this.#ticked.size ? "Select none" : "Select all";
    this.#onSelect(this.selection);
  }

  #row(line, isCurrent) {
    const matches = matchesIn(this.#scope.text(line), this.#patterns).map((match) =>
      match.map((place) => place + this.#scope.start(line)),
    );
    const [inLine, inSource] = this.#scope === SCOPES.source ? [[], matches] : [matches, []];
    const { colour, name } = this.#word.groupOf(line);
    const cells = div(
      "cells",
      span(this.#ticked.has(line) ? "box ticked" : "box"),
      span(line.isChecked ? "sense checked" : "sense", dot(colour), name),
      kwic(line, inLine),
      span("source", ...marked(sourceOf(line), inSource)),
    );
    // A range is being chosen if the current line is not its anchor, and rows should then stay put.
    return isCurrent && (line === this.#anchor || this.#paragraph?.line === line)
      ? [cells, this.#detail(line)]
      : [cells];
  }

  #detail(line) {
    const text = this.#paragraph?.line === line ? this.#paragraph.paragraph : line;
    return div("detail", this.#word.caption(line), quotation(text, this.#word.lang));
  }
}
