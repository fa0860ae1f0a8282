// The tables that a user hands on: the lines shown, and the inventory of senses.

const FILE_TYPES = { csv: csvFile, xlsx: xlsxFile };
const downloadTable = (name, type, rows) => download(`${name}.${type}`, FILE_TYPES[type](rows));

function concordanceTable(word, lines) {
  const header = ["word", "sense", "probability", "checked", "left", "keyword", "right"];
  const rows = lines.map((line) => [
    word.entry.text,
    word.groupOf(line).name,
    line.isChecked ? 1 : line.probability,
    line.isChecked ? "yes" : "",
    ...[line.left, line.keyword, line.right, line.document, line.title, line.date].map(oneLine),
    ...Object.values(word.fields).map((values) => values[line.row]),
  ]);
  return [[...header, "document", "title", "date", ...Object.keys(word.fields)], ...rows];
}

const INVENTORY_LISTS = ["forms", "substitutes", "telling_words", "collocations"];
const INVENTORY_EXAMPLES = 3;

/** A row for each sense, as `inventory.py` writes it, but with the corrections made here. */
async function inventoryTable(entries, journal) {
  const examples = Array.from({ length: INVENTORY_EXAMPLES }, (_, i) => `example_${i + 1}`);
  const rows = [["word", "sense", "name", "occurrences", "share", ...INVENTORY_LISTS, ...examples]];
  for (const entry of entries) {
    const word = await Word.open(entry, journal.of(entry));
    const { groups, groupOf } = word.revision;
    const counts = word.revision.byGroup(word.counts);
    for (const [i, group] of groups.entries()) {
      if (group.isNone || !counts[i]) continue;
      const members = word.senses.filter((_, sense) => groupOf[sense] === group);
      const list = (name) => [...new Set(members.flatMap((sense) => sense[name]))].join(", ");
      const { id = "", gist } = members[0];
      const sentences = await examplesOf(word, group, members);
      rows.push([
        entry.text,
        id,
        group.name === id ? gist : group.name,
        counts[i],
        Number((counts[i] / entry.occurrences).toFixed(4)),
        ...INVENTORY_LISTS.map(list),
        ...examples.map((_, at) => sentences[at] ?? ""),
      ]);
    }
  }
  return rows;
}

/** The examples that still have this sense, and then the sentences of lines moved to it. */
async function examplesOf(word, group, members) {
  const isOwn = (line) => word.groupOf(line) === group;
  const kept = members
    .flatMap((sense) => sense.examples)
    .filter(({ row }) => isOwn(word.lines[row]));
  const moved = word.moved.filter(isOwn).slice(0, INVENTORY_EXAMPLES);
  const paragraphs = await Promise.all(moved.map((line) => word.inParagraph(line)));
  const sentences = paragraphs.map(({ left, keyword, right }) => {
    const text = oneLine(left + keyword + right);
    const all = new Intl.Segmenter(word.lang || "en", { granularity: "sentence" }).segment(text);
    return all.containing(oneLine(left).length).segment.trim();
  });
  return [...new Set([...kept.map(({ sentence }) => sentence), ...sentences])];
}
