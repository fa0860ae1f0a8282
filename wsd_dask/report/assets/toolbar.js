/** Undo, the files that go out and come in, and the line that says what has just happened. */
class Toolbar {
  static NOTICE_SECONDS = 8;

  #entries;
  #journal;
  #word;
  #timer;

  constructor(entries, journal, { shownLines }) {
    [this.#entries, this.#journal] = [entries, journal];
    byId("undo").onclick = () => this.#step("undo", "Undone.");
    byId("redo").onclick = () => this.#step("redo", "Done again.");
    addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      const isTyping = event.target.matches("input:not([type=checkbox])");
      if (isTyping || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
      event.preventDefault();
      byId(key === "y" || event.shiftKey ? "redo" : "undo").click();
    });
    byId("download").onclick = () => {
      downloadCorrections(entries, journal);
      this.notify("Now run: wsd refine SENSES CORPUS -o DIR --labels corrections.csv");
    };
    byId("load").onclick = () => byId("load-file").click();
    byId("load-file").onchange = async ({ target }) => {
      for (const file of target.files) this.notify(await loadCorrections(file, entries, journal));
      target.value = "";
    };
    for (const type in FILE_TYPES) {
      byId(`inventory-${type}`).onclick = async () =>
        downloadTable("inventory", type, await inventoryTable(entries, journal));
      byId(`lines-${type}`).onclick = () =>
        downloadTable(
          `${this.#word.entry.text}-concordance`,
          type,
          concordanceTable(this.#word, shownLines()),
        );
    }
    byId("files").onclick = ({ target }) => target.closest("button") && byId("files").hidePopover();
    switchThemeWith(byId("theme"));
  }

  show(word) {
    this.#word = word;
    const journal = this.#journal;
    const edits = this.#entries.map((entry) => journal.of(entry));
    const count = sum(this.#entries.map((entry, i) => correctionsOf(entry, edits[i]).length));
    byId("undo").disabled = !journal.of(word.entry).length;
    byId("redo").disabled = !journal.lastUndone(word.entry);
    byId("download").disabled = !count;
    byId("download").classList.toggle(
      "due",
      edits.flat().some((edit) => !edit.isDownloaded),
    );
    byId("correction-count").textContent = count ? number(count) : "";
    byId("at-risk").hidden = !journal.isAtRisk;
  }

  notify(message) {
    byId("notice").textContent = message;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => (byId("notice").textContent = ""),
      1000 * Toolbar.NOTICE_SECONDS,
    );
  }

  #step(direction, message) {
    this.#journal[direction](this.#word.entry);
    this.notify(message);
  }
}
