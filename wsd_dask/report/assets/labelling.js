/** The bar under the concordance, and the keys, that give the selected lines a sense. */
class Labelling {
  #word;
  #concordance;
  #onEdit;

  constructor(concordance, { onEdit }) {
    this.#concordance = concordance;
    this.#onEdit = onEdit;
    byId("confirm").onclick = () => this.#confirm();
    byId("unlabel").onclick = () => this.#unlabel();
    byId("none").onclick = () => this.#move(NONE);
    const name = byId("new-sense");
    name.onkeydown = ({ key, isComposing }) => {
      if (key === "Escape") concordance.focus();
      if (key === "Enter" && !isComposing) this.#moveToNamed();
    };
    byId("add-sense").onclick = () => this.#moveToNamed();
    byId("lines").addEventListener("keydown", (event) => this.#press(event));
  }

  show(word) {
    this.#word = word;
    const groups = word.revision.groups.filter((group) => !group.isNone);
    const buttons = groups.map(({ id, name, first, colour }) => {
      const key = first < 9 ? [make("kbd", {}, `${first + 1}`)] : [];
      const label = word.labelOf({ name, first }).replace(`${first + 1}. `, key.length ? "" : "$&");
      const properties = { title: `Move to ${name}`, onclick: () => this.#move(id) };
      return button(properties, ...key, dot(colour), span("", label));
    });
    byId("targets").replaceChildren(...buttons);
    byId("sense-names").replaceChildren(
      ...groups.map(({ name }) => make("option", { value: name })),
    );
  }

  select(lines) {
    byId("labelling").disabled = !lines.length;
    byId("selected").textContent = lines.length
      ? `Move ${lines.length === 1 ? "this line" : counted(lines.length, "line")} to`
      : "Choose a line to read or move it";
    byId("unlabel").disabled = !lines.some((line) => line.isChecked);
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || !this.#concordance.selection.length)
      return;
    const group = /^[1-9]$/.test(event.key) && this.#word.revision.groupOf[event.key - 1];
    if (group) this.#move(group.id);
    else if (event.key === "0") this.#move(NONE);
    else if (event.key === "Enter") this.#confirm();
    else if (event.key === "Backspace" || event.key === "Delete") this.#unlabel();
    else if (event.key.toLowerCase() === "n") byId("new-sense").focus();
    else return;
    event.preventDefault();
  }

  #moveToNamed() {
    const name = oneLine(byId("new-sense").value.normalize()).trim();
    if (!name) return byId("new-sense").focus();
    byId("new-sense").value = "";
    this.#move(name);
  }

  #move(sense) {
    const { senses, groupOf } = this.#word.revision;
    const known = this.#word.revision.find(sense);
    const id = senses[known]?.id ?? sense;
    this.#label(
      () => id,
      (lines) => `Moved ${lines} to ${groupOf[known]?.name ?? sense}.`,
    );
  }

  #confirm() {
    const { senses } = this.#word.revision;
    this.#label(
      (line) => senses[line.sense].id,
      (lines) => `Confirmed ${lines}.`,
    );
  }

  #unlabel() {
    this.#label(
      () => "",
      (lines) => `Left ${lines} to the model.`,
    );
  }

  /** Make the edit, and go on to the line that followed the selection. */
  #label(senseOf, message) {
    const { selection, lines } = this.#concordance;
    const next = lines[lines.indexOf(selection.at(-1)) + 1];
    const rows = selection.map((line) => {
      const { left, keyword, right, document } = line;
      return { sense: senseOf(line), left, keyword, right, document };
    });
    this.#onEdit(rows, message(counted(rows.length, "line")));
    this.#concordance.goTo(this.#concordance.lines.includes(next) ? next : null);
    this.#concordance.focus();
  }
}
