/**
 * A list box that draws only the rows in view. Its CSS sets their height, as `--row` in pixels.
 * The current row may be taller. `onChoose` is given an item and the click or key that chose it.
 */
class VirtualList {
  #element;
  #drawRow;
  #isSelected;
  #content = div("rows");
  #items = [];
  #current = -1;
  #extra = 0; // by how much the current row is taller
  #drawn = "";

  constructor(element, { drawRow, onChoose, isSelected = (item) => item === this.current }) {
    this.#element = element;
    this.#drawRow = drawRow;
    this.#isSelected = isSelected;
    element.append(this.#content);
    const choose = (position, event) => {
      if (position in this.#items) onChoose(this.#items[position], event);
    };
    element.addEventListener("scroll", () => this.#draw());
    element.addEventListener("click", (event) =>
      choose(event.target.closest(".row")?.dataset.position, event),
    );
    element.addEventListener("keydown", (event) => {
      const page = Math.floor(element.clientHeight / this.#rowHeight());
      const all = this.#items.length;
      const steps = {
        ArrowDown: 1,
        ArrowUp: -1,
        PageDown: page,
        PageUp: -page,
        End: all,
        Home: -all,
      };
      if (!(event.key in steps)) return;
      event.preventDefault();
      choose(clamp(this.#current + steps[event.key], 0, all - 1), event);
    });
    new ResizeObserver(() => requestAnimationFrame(() => this.redraw())).observe(element);
  }

  get items() {
    return this.#items;
  }

  get current() {
    return this.#items[this.#current];
  }

  /** Show other items, from the top unless `inPlace`. The current one stays so if it is there. */
  show(items, { inPlace = false } = {}) {
    this.#current = items.indexOf(this.current);
    this.#items = items;
    if (this.#current < 0) this.#extra = 0;
    if (!inPlace) this.#element.scrollTop = 0;
    this.redraw();
  }

  /** Make an item current, or none, and bring it into view. */
  goTo(item) {
    const [element, row] = [this.#element, this.#rowHeight()];
    const position = this.#items.indexOf(item);
    // When a tall row above closes, this one should stay under the pointer.
    const scrolled = element.scrollTop - (this.#current < position ? this.#extra : 0);
    const top = position * row;
    const reveal = (from) =>
      (element.scrollTop = Math.min(
        top,
        Math.max(from, top + row + this.#extra - element.clientHeight),
      ));
    [this.#current, this.#extra] = [position, 0];
    if (position >= 0) reveal(scrolled);
    this.redraw();
    if (position >= 0) reveal(element.scrollTop); // now that the row has been measured
    this.#draw();
  }

  redraw() {
    this.#drawn = "";
    this.#draw();
  }

  #rowHeight() {
    return parseFloat(getComputedStyle(this.#element).getPropertyValue("--row"));
  }

  #draw() {
    const [element, row, { style }] = [this.#element, this.#rowHeight(), this.#content];
    style.height = `${this.#items.length * row + this.#extra}px`;
    const extraAbove = clamp(element.scrollTop - this.#current * row, 0, this.#extra);
    const first = Math.max(0, Math.floor((element.scrollTop - extraAbove) / row) - 5);
    const stop = first + Math.ceil(element.clientHeight / row) + 10;
    // Rows that stay as they are keep the text that a user has selected in them.
    const view = [first, stop, row].join();
    if (view === this.#drawn) return;
    this.#drawn = view;

    const rows = this.#items.slice(first, stop).map((item, at) => this.#option(item, first + at));
    this.#content.replaceChildren(...rows);
    const current = rows[this.#current - first];
    element.setAttribute("aria-activedescendant", current?.id ?? "");
    if (current) this.#extra = Math.max(0, current.offsetHeight - row);
    style.paddingTop = `${first * row + (this.#current < first ? this.#extra : 0)}px`;
    style.height = `${this.#items.length * row + this.#extra}px`;
  }

  #option(item, position) {
    const isCurrent = position === this.#current;
    const properties = {
      id: `${this.#element.id}-${position}`,
      className: isCurrent ? "row current" : "row",
      role: "option",
      ariaPosInSet: position + 1,
      ariaSetSize: this.#items.length,
      ariaSelected: this.#isSelected(item),
    };
    const option = make("div", properties, ...this.#drawRow(item, isCurrent));
    option.dataset.position = position;
    return option;
  }
}
