/**
 * A column for each period, divided by sense, over a bar for the number of occurrences.
 *
 * `show` takes the periods' `labels`, and `series` of `{ name, colour, counts }`, with a count for
 * each period. `onPeriods(first, last)` and `onSeries(index)` tell what the user chose, and
 * `highlight` marks it.
 */
class Timeline {
  static MOST_LABELS = 5;

  #legend = div("chips legend");
  #columns = div("periods");
  #tip = make("div", { className: "tip", role: "status", hidden: true });
  #labels = [];
  #series = [];
  #pointed = null;
  #anchor = null; // where a range of periods begins
  #onPeriods;
  #onSeries;

  constructor(element, { onPeriods, onSeries }) {
    this.#onPeriods = onPeriods;
    this.#onSeries = onSeries;
    const scale = div("scale", span("", "100%"), span("", "50%"), span("", "0"));
    const properties = {
      className: "plot timeline",
      role: "group",
      tabIndex: 0,
      ariaLabel: "Shares by period. Arrow keys move between periods, and Enter chooses one.",
      onpointerleave: () => this.#point(null),
      onblur: () => this.#point(null),
      onkeydown: (event) => this.#press(event),
    };
    element.append(make("div", properties, scale, this.#columns, this.#tip), this.#legend);
  }

  show(labels, series) {
    [this.#labels, this.#series] = [labels, series];
    const totals = labels.map((_, period) => this.#total(period));
    const most = Math.max(...totals);
    const every = Math.ceil(labels.length / Timeline.MOST_LABELS);
    const columns = labels.map((label, period) =>
      make(
        "div",
        {
          className: "period",
          onpointerenter: () => this.#point(period),
          onclick: (event) => this.#choose(period, event),
        },
        div("stack", ...segments(series.map(({ colour, counts }) => [colour, counts[period]]))),
        div("volume", styled(span(""), { height: `${(100 * totals[period]) / most}%` })),
        div("tick", period % every === 0 ? label.split("–")[0] : ""),
      ),
    );
    this.#columns.replaceChildren(...columns);
    const entries = series.map(({ name, colour }, index) =>
      button({ onclick: () => this.#onSeries(index) }, dot(colour), name),
    );
    refill(this.#legend, entries);
    this.#point(null);
  }

  /** `isChosen` is asked of each period's index. */
  highlight(series, isChosen) {
    [...this.#legend.children].forEach((entry, index) => (entry.ariaPressed = index === series));
    [...this.#columns.children].forEach((column, period) =>
      column.classList.toggle("chosen", isChosen(period)),
    );
  }

  #total(period) {
    return sum(this.#series.map(({ counts }) => counts[period]));
  }

  #press(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) this.#point(clamp((this.#pointed ?? -1) + step, 0, this.#labels.length - 1));
    else if (event.key === "Enter" && this.#pointed !== null) this.#choose(this.#pointed, event);
  }

  #choose(period, { shiftKey }) {
    if (!shiftKey || !(this.#anchor in this.#labels)) this.#anchor = period;
    this.#onPeriods(Math.min(period, this.#anchor), Math.max(period, this.#anchor));
  }

  #point(period) {
    this.#pointed = period;
    this.#tip.hidden = period === null;
    [...this.#columns.children].forEach((column, index) =>
      column.classList.toggle("pointed", index === period),
    );
    if (period === null) return;
    const total = this.#total(period);
    const rows = this.#series
      .filter(({ counts }) => counts[period] > 0)
      .map(({ name, colour, counts }) =>
        div("", dot(colour), `${name}: ${percent(counts[period] / total)}`),
      );
    this.#tip.classList.toggle("far", period < this.#labels.length / 2);
    const heading = `${this.#labels[period]}: ${counted(total, "occurrence")}`;
    this.#tip.replaceChildren(make("b", {}, heading), ...rows);
  }
}
