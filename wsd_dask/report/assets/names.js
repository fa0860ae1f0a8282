// The names that a user gives to senses. The browser remembers them between visits.

const chosenNames = new Map();
const storageKey = (entry) => `wsd-dask names ${entry.fingerprint}`;

function namesOf(entry) {
  const key = storageKey(entry);
  try {
    return chosenNames.get(key) ?? JSON.parse(localStorage.getItem(key)) ?? entry.ids;
  } catch {
    return entry.ids;
  }
}

function rename(entry, sense, typed) {
  const name = typed.normalize().trim().replace(/\s+/g, " ") || entry.ids[sense];
  const names = namesOf(entry).with(sense, name);
  chosenNames.set(storageKey(entry), names);
  try {
    localStorage.setItem(storageKey(entry), JSON.stringify(names));
  } catch {
    // Storage is switched off or full, so closing the page would lose the names.
    window.onbeforeunload = (event) => event.preventDefault();
  }
}

/** Senses of one name form a group, which takes the colour of the first. */
function groupSenses(entry) {
  const byName = new Map();
  const groupOf = namesOf(entry).map((name, sense) => {
    if (!byName.has(name)) byName.set(name, { name, first: sense, members: [] });
    byName.get(name).members.push(sense);
    return byName.get(name);
  });
  return { groups: [...byName.values()], groupOf };
}

/** Add up a value of each sense, giving `[first sense, total]` for each group. */
const byGroup = (groups, values) =>
  groups.map(({ first, members }) => [first, sum(members.map((sense) => values[sense]))]);

/** A group's name if the user gave one, and else the name that discovery found. */
function labelOf(word, { name, first }) {
  const sense = word.senses[first];
  return name === sense.id && sense.name !== name ? `${first + 1}. ${sense.name}` : name;
}

const FORMULA = new RegExp(document.documentElement.dataset.formula);

function csvCell(text) {
  const guarded = FORMULA.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

function downloadNames(entries) {
  const rows = entries.flatMap((entry) =>
    namesOf(entry).map((name, sense) => [entry.text, entry.ids[sense], name]),
  );
  const lines = [["word", "sense", "name"], ...rows].map((row) => `${row.map(csvCell).join()}\r\n`);
  // The byte-order mark tells a spreadsheet that this is UTF-8.
  const file = new Blob(["\ufeff", ...lines], { type: "text/csv" });
  make("a", { href: URL.createObjectURL(file), download: "senses.csv" }).click();
  window.onbeforeunload = null;
}
