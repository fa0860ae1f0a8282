// The wiring. The page is drawn from two things: the view in its address, and the journal of edits.

const entries = readEntries();
let view = readAddress();
let word = null; // the word on the page
let sorted = {}; // its lines, in each order that has been asked for

const journal = new Journal(() => {
  if (!word) return;
  word.revise(journal.of(word.entry));
  showSenses();
  showLines({ inPlace: true });
});
const controls = new Controls(go);
const concordance = new Concordance({ onSelect: (lines) => labelling.select(lines) });
const toolbar = new Toolbar(entries, journal, { shownLines: () => concordance.lines });
const labelling = new Labelling(concordance, {
  onEdit(rows, message) {
    journal.add(word.entry, rows);
    toolbar.notify(message);
  },
});
const cards = new Cards({
  go,
  onRename: (sense, name, replacing) => journal.add(word.entry, [{ sense, name }], { replacing }),
});
const wordList = new WordList(entries, {
  revisionOf: (entry) => new Revision(entry, journal.of(entry)),
  onChoose: ({ text }) => go({ ...PLAIN_VIEW, word: text, sort: view.sort }),
});
const map = new SenseMap({
  onRegion: (region) => go({ region: region.map((edge) => edge.toFixed(3)).join() }),
  onLine(line) {
    revealLines();
    concordance.goTo(line);
    concordance.focus();
  },
});
const timeline = new Timeline(byId("timeline"), {
  onSeries(index) {
    const group = word.revision.groups[index];
    go({ sense: group === chosenGroup() ? "" : group.id });
  },
  onPeriods(first, last) {
    const [from, to] = [word.periods.spans[first][0], word.periods.spans[last][1]];
    go(from === view.from && to === view.to ? { from: "", to: "" } : { from, to });
  },
});

const chosenGroup = () => word.revision.groupOf[word.revision.find(view.sense)];
const revealLines = () => byId("concordance").scrollIntoView();

function say(message) {
  byId("message").textContent = message;
  byId("message").hidden = !message;
  byId("word").hidden = byId("toolbar").hidden = Boolean(message);
}

/** Change the view, as a step in the history unless `replace`. */
async function go(changes, { replace = false, reveal = false, focus = false } = {}) {
  const address = addressOf({ ...view, ...changes });
  if (address !== addressOf(view))
    history[replace ? "replaceState" : "pushState"](null, "", address);
  await showAddress();
  if (reveal || changes.only === "queue") revealLines();
  if (focus) concordance.focus();
  if (changes.only === "queue") concordance.enter();
}

async function showAddress() {
  const wanted = (view = readAddress());
  const entry =
    entries.find(({ text }) => text === view.word) ??
    entries.find(({ text }) => !view.word || folded(text) === folded(view.word));
  if (!entry) {
    wordList.show(null);
    return say(
      entries.length ? `This report does not have “${view.word}”.` : "No word has senses to show.",
    );
  }
  view.word = entry.text;
  if (!Object.hasOwn(SORTS, view.sort)) view.sort = PLAIN_VIEW.sort;
  if (!Object.hasOwn(SCOPES, view.scope)) view.scope = PLAIN_VIEW.scope;
  if (entry !== word?.entry || byId("word").hidden) {
    wordList.show(entry);
    const opened = await Word.open(entry, journal.of(entry)).catch((error) => {
      say(`Could not unpack “${entry.text}”. The file is damaged, or this browser is too old.`);
      throw error;
    });
    if (view !== wanted) return; // the user has gone on meanwhile
    [word, sorted] = [opened, {}];
    say("");
    showSenses();
    scrollTo(0, 0);
  }
  showLines();
}

function showSenses() {
  for (const part of [cards, labelling, toolbar]) part.show(word);
  wordList.show(word.entry);
  byId("timeline-panel").hidden = !word.periods;
  if (!word.periods) return;
  const { labels, unit, counts } = word.periods;
  byId("dated").textContent = `${counted(sum(counts.flat()), "dated occurrence")}, by ${unit}.`;
  timeline.show(labels, word.series());
}

function showLines({ inPlace = false } = {}) {
  const all = view.only === "queue" ? word.queue : (sorted[view.sort] ??= SORTS[view.sort](word));
  const { lines, patterns } = searched(all, view);
  const found = narrowed(word, lines, view);
  const group = chosenGroup();
  const shown = group ? found.filter((line) => word.groupOf(line) === group) : found;

  controls.show(word, view, { found, shown, isLoose: patterns.length > 1 });
  concordance.show(word, shown, { scope: view.scope, patterns, inPlace });
  map.show(word, shown, regionOf(view));
  const isChosen = (period) =>
    Boolean(view.from || view.to) && isWithin(word.periods.spans[period][0], view.from, view.to);
  if (word.periods) timeline.highlight(word.revision.groups.indexOf(group), isChosen);
}

/** An address that asks for certain lines opens at them. */
async function arrive() {
  await showAddress();
  if (word && addressOf(view).includes("?")) revealLines();
}

addEventListener("popstate", arrive);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input:not([type=checkbox])")) return;
  event.preventDefault();
  byId("search").select();
  byId("search").focus();
});
byId("search").addEventListener("keydown", (event) => {
  if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  revealLines();
  concordance.enter();
});
history.scrollRestoration = "manual";
arrive();
