// An Excel workbook of one sheet. Its cells have types, so "1-2" or "=A1" stays text.

const OFFICE = "http://schemas.openxmlformats.org";
const LINKS = `${OFFICE}/officeDocument/2006/relationships`;
const SHEETS = `xmlns="${OFFICE}/spreadsheetml/2006/main"`;
const SHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml";

function xlsxCell(value) {
  if (typeof value === "number") return `<c><v>${value}</v></c>`;
  const hex = (character) => character.charCodeAt(0).toString(16).padStart(4, "0");
  // XML cannot hold control characters. Excel spells them _x0001_, and so a like text's "_" too.
  const text = value
    .replace(/[\0-\x08\v-\x1f\ufffe\uffff]|_(?=x[\da-f]{4}_)/gi, (each) => `_x${hex(each)}_`)
    .replace(/[<>&]/g, (each) => `&#x${hex(each)};`);
  return `<c t="inlineStr"><is><t xml:space="preserve">${text}</t></is></c>`;
}

/** Rows are arrays of strings and numbers, the header first. */
function xlsxFile(rows) {
  const link = (type, target) =>
    `<Relationships xmlns="${OFFICE}/package/2006/relationships">` +
    `<Relationship Id="r1" Type="${LINKS}/${type}" Target="${target}"/></Relationships>`;
  const columns = rows[0].map((_, i) => {
    const longest = Math.max(...rows.slice(0, 200).map((row) => String(row[i]).length));
    return `<col min="${i + 1}" max="${i + 1}" width="${clamp(longest + 2, 8, 70)}" customWidth="1"/>`;
  });
  const cells = rows.map((row) => `<row>${row.map(xlsxCell).join("")}</row>`);
  return zipFile(`${SHEET_TYPE}.sheet`, {
    "[Content_Types].xml":
      `<Types xmlns="${OFFICE}/package/2006/content-types">` +
      `<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
      `<Override PartName="/xl/workbook.xml" ContentType="${SHEET_TYPE}.sheet.main+xml"/>` +
      `<Override PartName="/xl/sheet.xml" ContentType="${SHEET_TYPE}.worksheet+xml"/></Types>`,
    "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": link("worksheet", "sheet.xml"),
    "xl/workbook.xml":
      `<workbook ${SHEETS} xmlns:r="${LINKS}">` +
      `<sheets><sheet name="Sheet1" sheetId="1" r:id="r1"/></sheets></workbook>`,
    "xl/sheet.xml":
      `<worksheet ${SHEETS}><cols>${columns.join("")}</cols>` +
      `<sheetData>${cells.join("")}</sheetData></worksheet>`,
  });
}

/** A ZIP archive of texts, uncompressed. */
function zipFile(type, texts) {
  const short = (value) => [value & 255, (value >>> 8) & 255];
  const long = (value) => [...short(value), ...short(value >>> 16)];
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [path, text] of Object.entries(texts)) {
    const [name, data] = [path, text].map((each) => new TextEncoder().encode(each));
    // Version 2.0, no flags, stored, dated 1 January 1980; then checksum, sizes and name's length.
    const facts = [
      ...[20, 0, 0, 0, 33].flatMap(short),
      ...[crc32(data), data.length, data.length, name.length].flatMap(long),
    ];
    const header = Uint8Array.of(...long(0x04034b50), ...facts, ...name);
    entries.push(header, data);
    directory.push(...long(0x02014b50), ...short(20), ...facts);
    directory.push(...Array(10).fill(0), ...long(offset), ...name);
    offset += header.length + data.length;
  }
  const count = short(entries.length / 2);
  const end = [long(0x06054b50), long(0), count, count, long(directory.length), long(offset), 0, 0];
  return new Blob([...entries, Uint8Array.from([...directory, ...end.flat()])], { type });
}

function crc32(bytes) {
  const table = Int32Array.from({ length: 256 }, (_, entry) => {
    for (let bit = 0; bit < 8; bit++) entry = (entry >>> 1) ^ (entry & 1 ? 0xedb88320 : 0);
    return entry;
  });
  return ~bytes.reduce((crc, byte) => (crc >>> 8) ^ table[(crc ^ byte) & 255], -1);
}
