/** The search box, menus and chips that choose which lines are shown. They change the view. */
class Controls {
  #go;

  constructor(go) {
    this.#go = go;
    const search = byId("search");
    // A search is one step of the history, however many keys it took.
    let isTyping = false;
    const typed = (event) => {
      if (event.isComposing) return;
      go({ search: search.value }, { replace: isTyping, reveal: true });
      isTyping = true;
    };
    search.addEventListener("input", typed);
    search.addEventListener("compositionend", typed);
    search.addEventListener("change", () => (isTyping = false));
    addEventListener("popstate", () => (isTyping = false));
    byId("parts").onchange = ({ target }) => go({ parts: target.checked ? "yes" : "" });
    for (const name of ["scope", "sort"])
      byId(name).onchange = ({ target }) => go({ [name]: target.value });
    for (const tab of byId("only").children) tab.onclick = () => go({ only: tab.value });
    byId("start-queue").onclick = () =>
      go({ ...PLAIN_VIEW, word: readAddress().word, only: "queue" });
    for (const link of document.querySelectorAll(".to-lines"))
      link.onclick = () => go({}, { reveal: true, focus: true });
  }

  /** `found` are the lines that pass every filter but that of sense. */
  show(word, view, { found, shown, isLoose }) {
    for (const name of ["search", "scope", "sort"])
      if (byId(name).value !== view[name]) byId(name).value = view[name];
    byId("parts").checked = Boolean(view.parts);
    byId("sort").disabled = view.only === "queue";
    for (const tab of byId("only").children) tab.ariaPressed = tab.value === view.only;
    byId("queue-count").textContent = number(word.queue.filter((line) => !line.isChecked).length);
    byId("checked-count").textContent = number(word.lines.filter((line) => line.isChecked).length);
    refill(byId("sense-filter"), this.#senseChips(word, view, found));
    byId("limits").replaceChildren(...this.#limitChips(view));
    const part = shown.length < word.lines.length ? `${number(shown.length)} of ` : "";
    byId("line-count").textContent = part + counted(word.lines.length, "line");
    for (const link of document.querySelectorAll(".to-lines"))
      Object.assign(link, {
        hidden: !part,
        textContent: `Read the ${counted(shown.length, "line")}`,
      });
    byId("loose").hidden = !isLoose || !shown.length;
    byId("sample").textContent = this.#about(word, view);
  }

  #about({ lines, queue, entry: { occurrences } }, { only }) {
    if (only === "checked") return "The lines that you have moved or confirmed.";
    if (only === "queue")
      return queue.every((line) => line.isChecked)
        ? "All checked. Download your corrections, and run wsd refine for the next round."
        : "The lines whose senses would teach the model most. Confirm or move each.";
    return lines.length < occurrences
      ? `A random sample of ${number(lines.length)} of the ${number(occurrences)} occurrences.`
      : "Every occurrence.";
  }

  #senseChips(word, view, found) {
    const { revision } = word;
    const chosen = revision.groupOf[revision.find(view.sense)];
    const counts = word.senses.map(() => 0);
    for (const line of found) counts[line.sense]++;
    const chip = (group, count, ...label) =>
      button(
        { ariaPressed: group === chosen, onclick: () => this.#go({ sense: group?.id ?? "" }) },
        ...label,
        span("count", number(count)),
      );
    const totals = revision.byGroup(counts);
    return [
      chip(undefined, found.length, "All"),
      ...revision.groups.map((group, i) =>
        chip(group, totals[i], dot(group.colour), word.labelOf(group)),
      ),
    ];
  }

  #limitChips({ search, from, to, region, field, value }) {
    const limits = [
      [search.trim() && `“${search.trim()}”`, { search: "" }],
      [from === to ? from : `${from || "…"} to ${to || "…"}`, { from: "", to: "" }],
      [region && "A region of the map", { region: "" }],
      [field && `${field}: ${value}`, { field: "", value: "" }],
    ];
    return limits
      .filter(([label]) => label)
      .map(([label, cleared]) =>
        button(
          { title: "Remove this filter", onclick: () => this.#go(cleared) },
          label,
          span("count", "✕"),
        ),
      );
  }
}
