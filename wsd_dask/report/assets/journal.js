/**
 * The user's edits, which the browser keeps between visits and shares between tabs.
 *
 * An edit is a list of rows like those of corrections.csv. Each edit is stored under a key of its
 * own, so no tab overwrites another's. Edits belong to a word's `lineage`, which `refine` hands on:
 * one that has not been downloaded yet thus passes to the next `edition` of the report.
 */
class Journal {
  static PREFIX = "wsd-dask edit ";

  #edits = new Map(); // by lineage, and then by key
  #undone = []; // in this tab
  #unkept = new Set(); // keys that the browser would not store
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    ifStorageWorks(() => Object.keys(localStorage).forEach((key) => this.#read(key)));
    addEventListener("storage", ({ key }) => this.#read(key) && onChange());
    addEventListener("beforeunload", (event) => this.isAtRisk && event.preventDefault());
  }

  /** Whether closing the page would lose work. */
  get isAtRisk() {
    return this.#unkept.size > 0;
  }

  /** A word's edits, oldest first. */
  of({ lineage, edition }) {
    return [...(this.#edits.get(lineage)?.values() ?? [])]
      .filter((edit) => edit.edition === edition || !edit.isDownloaded)
      .sort((a, b) => a.time - b.time || a.key.localeCompare(b.key));
  }

  /** Add an edit, or with `replacing` take the place of an earlier one. Returns the edit. */
  add(entry, rows, { replacing } = {}) {
    const time = Math.max(Date.now(), (this.of(entry).at(-1)?.time ?? 0) + 1);
    const key = replacing?.key ?? `${Journal.PREFIX}${entry.lineage} ${time} ${Math.random()}`;
    const edit = { key, time, rows, lineage: entry.lineage, edition: entry.edition };
    this.#undone = [];
    this.#write(key, edit);
    this.#onChange();
    return edit;
  }

  undo(entry) {
    const edit = this.of(entry).at(-1);
    if (!edit) return;
    this.#undone.push(edit);
    this.#write(edit.key, null);
    this.#onChange();
  }

  lastUndone({ lineage }) {
    return this.#undone.findLast((edit) => edit.lineage === lineage);
  }

  redo(entry) {
    const edit = this.lastUndone(entry);
    if (!edit) return;
    this.#undone.splice(this.#undone.indexOf(edit), 1);
    this.#write(edit.key, { ...edit, isDownloaded: false });
    this.#onChange();
  }

  markDownloaded(entries) {
    for (const { edition, lineage } of entries)
      for (const edit of this.of({ edition, lineage }))
        this.#write(edit.key, { ...edit, edition, isDownloaded: true });
    this.#onChange();
  }

  #read(key) {
    if (!key?.startsWith(Journal.PREFIX)) return false;
    this.#remember(key, JSON.parse(localStorage.getItem(key)));
    return true;
  }

  #write(key, edit) {
    this.#remember(key, edit);
    const isKept = ifStorageWorks(() =>
      edit ? localStorage.setItem(key, JSON.stringify(edit)) : localStorage.removeItem(key),
    );
    if (isKept || !edit || edit.isDownloaded) this.#unkept.delete(key);
    else this.#unkept.add(key);
  }

  #remember(key, edit) {
    const [lineage] = key.slice(Journal.PREFIX.length).split(" ");
    if (!this.#edits.has(lineage)) this.#edits.set(lineage, new Map());
    if (edit) this.#edits.get(lineage).set(key, edit);
    else this.#edits.get(lineage).delete(key);
  }
}
