// corrections.csv: the one file that `wsd refine` takes, and that the page can load again.
// It holds only what the user did, so it never undoes what was done elsewhere.

const CORRECTION_COLUMNS = [
  "word",
  "sense",
  "name",
  "left",
  "keyword",
  "right",
  "document",
  "model",
];

/** A row for each name given, and then one for each line labelled. */
function correctionsOf(entry, edits) {
  if (!edits.length) return [];
  const { senses, labels } = new Revision(entry, edits);
  const names = senses
    .filter(({ isRenamed, isNew }) => isRenamed && !isNew)
    .map(({ id, name }) => ({ sense: id, name }));
  const lines = Array.from(labels.values(), ({ row, sense }) => {
    const { id = "", name, isNew } = senses[sense] ?? {};
    return { ...row, sense: isNew ? name : id };
  });
  return [...names, ...lines].map((row) => ({ ...row, word: entry.text, model: entry.lineage }));
}

function downloadCorrections(entries, journal) {
  const rows = entries.flatMap((entry) => correctionsOf(entry, journal.of(entry)));
  const cells = rows.map((row) => CORRECTION_COLUMNS.map((name) => oneLine(row[name] ?? "")));
  download("corrections.csv", csvFile([CORRECTION_COLUMNS, ...cells]));
  journal.markDownloaded(entries);
}

/** Add a file's rows to the journal, as one edit for each word. Returns what to tell the user. */
async function loadCorrections(file, entries, journal) {
  let text;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    return `${file.name} is not CSV in UTF-8. Save it so, or give it to wsd refine as it is.`;
  }
  const rows = readCsv(text, CORRECTION_COLUMNS.slice(0, 6));
  if (!rows) return `${file.name} is not a file of corrections from a report.`;

  const byWord = Map.groupBy(rows, (row) => folded(row.word.trim()));
  let loaded = 0;
  for (const entry of entries) {
    const own = (byWord.get(folded(entry.text)) ?? [])
      .filter(({ model }) => !model?.trim() || model.trim() === entry.lineage)
      .map(({ sense, name, left, keyword, right, document }) =>
        keyword.trim()
          ? { sense: sense.trim(), left, keyword, right, document }
          : { sense: sense.trim(), name: name.trim() },
      )
      .filter((row) => row.keyword || row.sense);
    if (own.length) journal.add(entry, own);
    loaded += own.length;
  }
  const rest = rows.length - loaded;
  const refusal = ` Left out ${number(rest)} made for other words, or for another run's senses.`;
  return `Loaded ${counted(loaded, "correction")}.${rest ? refusal : ""}`;
}
