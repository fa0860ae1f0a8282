/** A column for each period, divided by sense, over a bar for the number of occurrences. */
class Timeline {
  static MOST_LABELS = 5;

  #word;
  #current = null;

  constructor() {
    const chart = byId("timeline");
    chart.addEventListener("pointerleave", () => this.#point(null));
    chart.addEventListener("blur", () => this.#point(null));
    chart.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const last = this.#word.periods.labels.length - 1;
      if (step) this.#point(clamp((this.#current ?? -1) + step, 0, last));
    });
  }

  show(word) {
    this.#word = word;
    byId("timeline-panel").hidden = !word.periods;
    if (!word.periods) return;
    const { unit, labels, counts } = word.periods;
    const totals = counts.map(sum);
    const most = Math.max(...totals);
    const every = Math.ceil(labels.length / Timeline.MOST_LABELS);
    byId("timeline-note").textContent =
      `${counted(sum(totals), "dated occurrence")}, by ${unit}. Grey bars show how many.`;
    const columns = labels.map((label, period) =>
      make(
        "div",
        { className: "period", onpointerenter: () => this.#point(period) },
        div("stack", ...segments(byGroup(word.groups, counts[period]))),
        div("volume", styled(span(""), { height: `${(100 * totals[period]) / most}%` })),
        div("tick", period % every === 0 ? label.split("–")[0] : ""),
      ),
    );
    byId("periods").replaceChildren(...columns);
    this.#point(null);
  }

  #point(period) {
    const tip = byId("timeline-tip");
    this.#current = period;
    tip.hidden = period === null;
    [...byId("periods").children].forEach((column, index) =>
      column.classList.toggle("current", index === period),
    );
    if (period === null) return;
    const { groups, groupOf, periods } = this.#word;
    const total = sum(periods.counts[period]);
    const rows = byGroup(groups, periods.counts[period])
      .filter(([, count]) => count > 0)
      .map(([sense, count]) =>
        div("", dot(sense), `${labelOf(this.#word, groupOf[sense])}: ${percent(count / total)}`),
      );
    tip.classList.toggle("far", period < periods.labels.length / 2);
    const heading = `${periods.labels[period]}: ${counted(total, "occurrence")}`;
    tip.replaceChildren(make("b", {}, heading), ...rows);
  }
}
