// The word list, and the wiring between the parts of the page.

const entries = readEntries();
let wanted = null; // the entry last chosen, which may still be unpacking
let word = null; // the word on the page

const map = new SenseMap({
  onChoose(line) {
    concordance.select(line);
    concordance.reveal();
  },
});
const timeline = new Timeline();
const concordance = new Concordance({ onFilter: (shown) => map.show(word, shown) });
const cards = new Cards({
  onSearch: (sense, text) => concordance.search(sense, text),
  onRename(sense, name) {
    rename(word, sense, name);
    Object.assign(word, groupSenses(word));
    cards.regroup();
    concordance.regroup();
    timeline.show(word);
    wordList.redraw();
  },
});
const wordList = new VirtualList(byId("word-list"), {
  onChoose: openWord,
  drawRow: (entry) => [
    make("span", { className: "text", lang: languageOf(entry.text) }, entry.text),
    span("count", number(entry.occurrences)),
    span("bar", ...segments(byGroup(groupSenses(entry).groups, entry.shares))),
  ],
});

const addressOf = (entry) => `#${encodeURIComponent(entry.text)}`;
const addressedEntry = () => entries.find((e) => addressOf(e) === location.hash) ?? entries[0];

function say(message) {
  byId("message").textContent = message;
  byId("message").hidden = !message;
  byId("word").hidden = Boolean(message);
}

async function openWord(entry) {
  if (entry === wanted) return;
  wanted = entry;
  wordList.select(entry);
  const unpacked = await unpack(entry).catch((error) => {
    say(`Could not unpack “${entry.text}”. The file is damaged, or this browser is too old.`);
    throw error;
  });
  if (entry !== wanted) return;
  word = { ...unpacked, ...groupSenses(entry) };
  say("");
  for (const part of [cards, timeline, concordance]) part.show(word);
  scrollTo(0, 0);
  if (entry !== addressedEntry()) history.replaceState(null, "", addressOf(entry));
}

function filterWords() {
  const pattern = patternFor(byId("word-filter").value.trim());
  const place = (entry) => entry.text.search(pattern);
  const closestFirst = (a, b) => place(a) - place(b) || a.text.length - b.text.length;
  const found = pattern ? entries.filter((entry) => place(entry) >= 0).sort(closestFirst) : entries;
  const part = pattern ? `${number(found.length)} of ` : "";
  byId("word-count").textContent = part + counted(entries.length, "word");
  wordList.show(found);
}

byId("word-filter").addEventListener("input", filterWords);
byId("word-filter").addEventListener("keydown", (event) => {
  const [first] = wordList.items;
  if (!first || event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  byId("word-list").focus();
  openWord(first);
});
byId("download").addEventListener("click", () => downloadNames(entries));

if (entries.length) {
  byId("words").hidden = entries.length === 1;
  filterWords();
  openWord(addressedEntry());
  addEventListener("hashchange", () => openWord(addressedEntry()));
} else {
  say("No word has senses to show.");
}
