// CSV, as `formats/tables.py` writes and reads it: text never becomes a formula.

const FORMULA = new RegExp(document.documentElement.dataset.formula);

function csvCell(value) {
  const text = typeof value === "string" && FORMULA.test(value) ? `'${value}` : String(value);
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Rows are arrays of strings and numbers, the header first. */
function csvFile(rows) {
  const lines = rows.map((row) => `${row.map(csvCell).join()}\r\n`);
  // The byte-order mark tells a spreadsheet that this is UTF-8.
  return new Blob(["\ufeff", lines.join("")], { type: "text/csv" });
}

/** An object for each row under the header that has these columns, or null if none has. */
function readCsv(text, columns) {
  for (const separator of ",;\t") {
    const rows = splitCsv(text, separator);
    const names = (row) => row.map((cell) => cell.trim().toLowerCase());
    const at = rows.findIndex((row) => columns.every((column) => names(row).includes(column)));
    if (at < 0) continue;
    const header = names(rows[at]);
    const record = (row) => Object.fromEntries(header.map((name, i) => [name, row[i] ?? ""]));
    return rows
      .slice(at + 1)
      .filter((row) => row.join("").trim())
      .map(record);
  }
  return null;
}

function splitCsv(text, separator) {
  const cells = `(?:"((?:[^"]|"")*)"|([^${separator}\\r\\n]*))(${separator}|\\r\\n?|\\n|$)`;
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(new RegExp(cells, "gy"))) {
    const cell = plain ?? quoted.replaceAll('""', '"');
    rows.at(-1).push(cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);
    if (end !== separator) rows.push([]);
  }
  return rows;
}

function download(name, file) {
  make("a", { href: URL.createObjectURL(file), download: name }).click();
}
