/** A list box that draws only the rows in view. Its CSS sets their height, as `--row` in pixels. */
class VirtualList {
  #element;
  #drawRow;
  #content = div("rows");
  #items = [];
  #selected = null;
  #drawn = "";

  constructor(element, { drawRow, onChoose }) {
    this.#element = element;
    this.#drawRow = drawRow;
    element.append(this.#content);
    const choose = (position) => {
      if (position in this.#items) onChoose(this.#items[position]);
    };
    element.addEventListener("scroll", () => this.#draw());
    element.addEventListener("click", (event) =>
      choose(event.target.closest(".row")?.dataset.position),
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
      choose(clamp(this.#items.indexOf(this.#selected) + steps[event.key], 0, all - 1));
    });
    new ResizeObserver(() => requestAnimationFrame(() => this.#draw())).observe(element);
  }

  get items() {
    return this.#items;
  }

  show(items) {
    this.#items = items;
    this.#element.scrollTop = 0;
    this.redraw();
  }

  /** Mark an item, or none, and bring it into view. */
  select(item) {
    this.#selected = item;
    const position = this.#items.indexOf(item);
    if (position >= 0) {
      const [element, row] = [this.#element, this.#rowHeight()];
      const top = position * row;
      element.scrollTop = clamp(element.scrollTop, top + row - element.clientHeight, top);
    }
    this.redraw();
  }

  redraw() {
    this.#drawn = "";
    this.#draw();
  }

  #rowHeight() {
    return parseFloat(getComputedStyle(this.#element).getPropertyValue("--row"));
  }

  #draw() {
    const [element, row] = [this.#element, this.#rowHeight()];
    this.#content.style.height = `${this.#items.length * row}px`;
    const first = Math.max(0, Math.floor(element.scrollTop / row) - 5);
    const stop = first + Math.ceil(element.clientHeight / row) + 10;
    // Rows that stay as they are keep the text that a user has selected in them.
    const view = [first, stop, row].join();
    if (view === this.#drawn) return;
    this.#drawn = view;

    element.removeAttribute("aria-activedescendant");
    const rows = this.#items.slice(first, stop).map((item, offset) => {
      const position = first + offset;
      const option = make("div", { className: "row", role: "option" }, ...this.#drawRow(item));
      option.id = `${element.id}-${position}`;
      option.dataset.position = position;
      option.ariaPosInSet = position + 1;
      option.ariaSetSize = this.#items.length;
      option.ariaSelected = item === this.#selected;
      if (item === this.#selected) element.setAttribute("aria-activedescendant", option.id);
      return option;
    });
    this.#content.style.paddingTop = `${first * row}px`;
    this.#content.replaceChildren(...rows);
  }
}
