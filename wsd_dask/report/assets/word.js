// A word's data, as `pack_word` wrote it, and as the user has corrected it.

/** An entry for each word of the report. Bodies stay packed. */
const readEntries = () =>
  Array.from(byId("bodies").children, (element, place) => ({
    ...JSON.parse(element.dataset.heading),
    element,
    place,
  }));

const allRead = new Promise((resolve) =>
  document.readyState === "loading" ? addEventListener("DOMContentLoaded", resolve) : resolve(),
);

const NEW_SENSE = {
  gist: "",
  count: 0,
  forms: [],
  substitutes: [],
  telling_words: [],
  collocations: [],
  typical: [],
  doubtful: [],
  examples: [],
};

class Word {
  #paragraphs = []; // a promise for each block that has been asked for

  static async open(entry, edits) {
    const word = new Word(entry, await unpacked(entry.element.textContent));
    word.revise(edits);
    return word;
  }

  constructor(entry, { senses, lines: columns, fields, queue, periods }) {
    Object.assign(this, { entry, described: senses, fields, periods });
    this.lang = languageOf(entry.text);
    this.lines = columns.sense.map((sense, row) => ({
      row,
      tagged: sense,
      sense,
      isPinned: columns.pinned[row] === 1, // by an earlier round of corrections
      isChecked: false,
      left: columns.left[row],
      keyword: columns.keyword[row],
      right: columns.right[row],
      document: columns.document[row],
      title: columns.title[row] ?? "",
      date: columns.date[row] ?? "",
      probability: columns.probability[row] / 1000,
      x: columns.x[row] / 1000,
      y: columns.y[row] / 1000,
      text: null, // these two are made when first needed
      key: null,
    }));
    this.queue = queue.map((row) => this.lines[row]);
  }

  /** Give each line its sense, and count the senses anew. */
  revise(edits) {
    const revision = (this.revision = new Revision(this.entry, edits));
    this.senses = revision.senses.map((_, sense) => this.described[sense] ?? NEW_SENSE);
    this.counts = this.senses.map((sense) => sense.count);
    this.moved = [];
    for (const line of this.lines) {
      const label = revision.labels.size ? revision.labels.get((line.key ??= keyOf(line))) : null;
      line.sense = label?.sense ?? line.tagged;
      line.isChecked = label ? label.sense !== null : line.isPinned;
      if (line.sense === line.tagged) continue;
      this.moved.push(line);
      this.counts[line.tagged]--;
      this.counts[line.sense]++;
    }
  }

  groupOf(line) {
    return this.revision.groupOf[line.sense];
  }

  /** A group's name if the user gave one, and else its number with what discovery called it. */
  labelOf({ name, first }) {
    const { id, gist } = this.senses[first];
    return name === id && gist !== id ? `${first + 1}. ${gist}` : name;
  }

  /** Each group's count in each period. */
  series() {
    const { groups } = this.revision;
    const table = this.periods.counts.map((counts) => this.senses.map((_, i) => counts[i] ?? 0));
    for (const line of this.moved) {
      const counts = table[this.periods.spans.findIndex((span) => isWithin(line.date, ...span))];
      if (!counts) continue;
      counts[line.tagged]--;
      counts[line.sense]++;
    }
    const totals = table.map((counts) => this.revision.byGroup(counts));
    return groups.map((group, i) => ({
      name: this.labelOf(group),
      colour: group.colour,
      counts: totals.map((counts) => counts[i]),
    }));
  }

  /** The line with `left` and `right` reaching to the ends of its paragraph. */
  async inParagraph(line) {
    await allRead;
    const element = byId("paragraphs").children[this.entry.place];
    const size = Number(byId("paragraphs").dataset.block);
    const block = Math.floor(line.row / size);
    this.#paragraphs[block] ??= unpacked(element.textContent.split(" ", block + 1)[block]);
    const [before, after] = (await this.#paragraphs[block])[line.row % size];
    return {
      ...line,
      left: before.replace("\t", () => line.left),
      right: after.replace("\t", () => line.right),
    };
  }

  /** What is known of a line: its source, sense and certainty. */
  caption(line) {
    const group = this.groupOf(line);
    const certainty = line.isChecked ? "checked" : `${percent(line.probability)} sure`;
    const fields = Object.entries(this.fields).map(([name, values]) => [name, values[line.row]]);
    const facts = [
      line.date,
      `document ${line.document}`,
      ...fields.filter(([, value]) => value).map((pair) => pair.join(": ")),
    ];
    return make(
      "p",
      { className: "caption note" },
      make("cite", {}, line.title),
      span("", facts.filter(Boolean).join(" · ")),
      span("", dot(group.colour), `${group.name}, ${certainty}`),
    );
  }
}

const textOf = (line) => (line.text ??= line.left + line.keyword + line.right);

/** Dates are ISO 8601 as far as known, so "2020" takes in all that year. An empty end is open. */
const isWithin = (date, from, to) =>
  Boolean(date) && date >= from && date.slice(0, to.length) <= to;
