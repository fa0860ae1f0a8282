const NONE = document.documentElement.dataset.none; // the name for lines that fit no sense

/** A line is known by its text, blanks aside, as it is to `refine`. */
const keyOf = ({ left, keyword, right }) => `${left}\0${keyword}\0${right}`.replace(/\s+/g, "");

/**
 * A word's senses and labels, once the user's edits have been applied in order.
 *
 * A row with a `keyword` labels a line, or takes its label away if `sense` is empty. Any other row
 * gives a sense its `name`. `sense` is an id or a name, and an unknown one makes a new sense.
 */
class Revision {
  senses; // { id, name, isNew, isRenamed }; a new sense's id is the name that it was first given
  labels = new Map(); // by line key: the line's row, and the index of its sense or null
  groups = []; // senses of one name, in whatever letter case, are merged
  groupOf;

  constructor({ ids, names }, edits) {
    this.senses = ids.map((id, sense) => ({ id, name: names[sense] }));
    for (const row of edits.flatMap((edit) => edit.rows)) {
      const sense = row.sense ? this.#findOrAdd(row.sense) : null;
      if (row.keyword) this.labels.set(keyOf(row), { row, sense });
      else this.#rename(this.senses[sense], row.name);
    }
    this.groupOf = this.senses.map(({ id, name }, sense) => {
      const group = this.groups.find((each) => folded(each.name) === folded(name));
      if (group) return group;
      const isNone = folded(name) === NONE;
      this.groups.push({ id, name, first: sense, isNone, colour: isNone ? GREY : colourOf(sense) });
      return this.groups.at(-1);
    });
  }

  /** The index of the sense with this id or name, or -1. */
  find(text) {
    const by = (field) => this.senses.findIndex((sense) => folded(sense[field]) === folded(text));
    return by("id") >= 0 ? by("id") : by("name");
  }

  /** Add up a value of each sense, giving the total of each group. */
  byGroup(values) {
    return this.groups.map((group) => sum(values.filter((_, i) => this.groupOf[i] === group)));
  }

  /** The pieces of a bar, from a value of each sense. */
  bar(values) {
    return segments(this.byGroup(values).map((size, i) => [this.groups[i].colour, size]));
  }

  #findOrAdd(text) {
    if (this.find(text) < 0) this.senses.push({ id: text, name: text, isNew: true });
    return this.find(text);
  }

  #rename(sense, name) {
    Object.assign(sense, { name: name || sense.id, isRenamed: true });
  }
}
