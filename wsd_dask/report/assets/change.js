// The page of `wsd compare`: a ranking of words, and for one of them the senses behind its change.

const data = await unpacked(byId("data").textContent);
const largest = Math.max(0.01, data.words[0].change);
data.words.forEach((word, place) => (word.rank = place + 1));

const isSignificant = (word) => word.q_value < data.significant;
const fixed = (value) => value.toFixed(2);
const periodOf = (first, last) => ({ from: data.spans[first][0], to: data.spans[last][1] });
const reportLink = (word, view) => data.report + addressOf({ word: word.word, ...view });

/** What narrows the sense report to these groups, if anything can. */
function viewOf(groups) {
  if (data.spans) return periodOf(groups[0], groups.at(-1));
  return groups.length === 1 ? { field: data.field, value: data.groups[groups[0]] } : {};
}

/** The groups on each side of a word's turn, with a name for each side. */
function sidesOf(word) {
  const turn = data.groups.indexOf(word.turn);
  const isAfter = (group) => (data.spans ? group >= turn : group === turn);
  const all = [...data.groups.keys()];
  return [all.filter((group) => !isAfter(group)), all.filter(isAfter)].map((groups) => {
    const [first, last] = [data.groups[groups[0]], data.groups[groups.at(-1)]];
    const name = first === last ? first : data.spans ? `${first} to ${last}` : "The others";
    return { groups, name };
  });
}

function figure(name, value, note = "") {
  return div("", make("dt", {}, name), make("dd", {}, make("b", {}, value), span("note", note)));
}

function figuresOf(word) {
  const q = word.q_value < 0.001 ? "< 0.001" : word.q_value.toFixed(3);
  const figures = [
    figure("Change", fixed(word.change), `${fixed(word.low)} to ${fixed(word.high)}`),
    figure("q", q, isSignificant(word) ? "more than chance" : "could be chance"),
  ];
  if (word.drift >= 0.005) {
    figures.push(figure("Drift", percent(word.drift), "shared with similar words"));
  }
  if (data.groups.length > 2 && word.change > 0) {
    figures.push(figure(data.spans ? "Turned in" : "Differs most in", word.turn));
  }
  return figures;
}

function sideOf(word, sense, { groups, name }, lines) {
  const uses = sum(groups.map((group) => word.counts[group][sense]));
  const share = uses / sum(groups.map((group) => sum(word.counts[group])));
  const heading = make("h3", {}, name, make("b", {}, percent(share)));
  if (data.report && uses) {
    const href = reportLink(word, { sense: word.senses[sense], ...viewOf(groups) });
    heading.append(make("a", { href }, counted(uses, "use")));
  }
  const quoted = lines.flatMap((line) => [
    quotation(line, languageOf(line.keyword)),
    make("p", { className: "note" }, sourceOf(line)),
  ]);
  return div("", heading, ...quoted);
}

function senseOf(word, sense) {
  const name = word.senses[sense];
  const verdict = word.gained.includes(name) ? "gained" : word.lost.includes(name) ? "lost" : "";
  const sides = sidesOf(word).map((side, at) => sideOf(word, sense, side, word.lines[sense][at]));
  const header = make(
    "header",
    {},
    make("h2", {}, dot(colourOf(sense)), name),
    span("", word.hints[name] === name ? "" : word.hints[name]),
    span("verdict", verdict),
  );
  return make("article", { className: "panel sense" }, header, div("sides", ...sides));
}

function rowOf(word) {
  const length = styled(span(""), { width: `${(100 * word.change) / largest}%` });
  return [
    span("count", number(word.rank)),
    make("span", { lang: languageOf(word.word) }, word.word),
    span(isSignificant(word) ? "" : "by-chance", div("meter", length)),
    span("count", fixed(word.change)),
  ];
}

const ranking = new VirtualList(byId("word-list"), {
  drawRow: rowOf,
  onChoose: (word) => (location.hash = addressOf({ word: word.word })),
});
let shown;
const timeline = new Timeline(byId("timeline"), {
  onPeriods(first, last) {
    const groups = data.spans ? [first, last] : [last];
    if (data.report) location.href = reportLink(shown, viewOf(groups));
  },
  onSeries: (sense) => byId("senses").children[sense].scrollIntoView(),
});

function filterWords() {
  const query = byId("word-filter").value.trim().toLowerCase();
  const onlySignificant = byId("only-significant").checked;
  const found = data.words.filter(
    (word) => word.word.toLowerCase().includes(query) && (!onlySignificant || isSignificant(word)),
  );
  const part = found.length < data.words.length ? `${number(found.length)} of ` : "";
  byId("word-count").textContent = part + counted(data.words.length, "word");
  ranking.show(found);
}

function showAddressed() {
  const wanted = readAddress().word;
  const word = (shown = wanted ? data.words.find((each) => each.word === wanted) : data.words[0]);
  byId("message").textContent = `“${wanted}” was not compared.`;
  byId("message").hidden = Boolean(word);
  byId("word").hidden = !word;
  ranking.goTo(word);
  if (!word) return;

  Object.assign(byId("heading"), { textContent: word.word, lang: languageOf(word.word) });
  const documents = counted(word.documents, "document");
  byId("totals").textContent = `${counted(word.uses, "use")} in ${documents}`;
  Object.assign(byId("to-report"), { href: reportLink(word, {}), hidden: !data.report });
  byId("figures").replaceChildren(...figuresOf(word));
  const series = word.senses.map((name, sense) => ({
    name: word.hints[name],
    colour: colourOf(sense),
    counts: word.counts.map((counts) => counts[sense]),
  }));
  timeline.show(data.groups, series);
  byId("senses").replaceChildren(...word.senses.map((_, sense) => senseOf(word, sense)));
}

byId("word-filter").oninput = byId("only-significant").onchange = filterWords;
addEventListener("hashchange", showAddressed);
switchThemeWith(byId("theme"));
filterWords();
showAddressed();
