// A word's data, as `pack_word` wrote it.

const languageOf = (text) => (/\p{Script=Han}/u.test(text) ? "zh" : "");

/** An entry for each word of the report. Bodies stay packed. */
const readEntries = () =>
  Array.from(document.querySelectorAll("script[data-heading]"), (element) => ({
    ...JSON.parse(element.dataset.heading),
    element,
  }));

async function unpack(entry) {
  const binary = atob(entry.element.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const { senses, lines: columns, periods } = await new Response(inflated).json();

  const lines = columns.sense.map((sense, i) => ({
    sense,
    left: columns.left[i],
    keyword: columns.keyword[i],
    right: columns.right[i],
    document: columns.document[i],
    title: columns.title[i] ?? "",
    date: columns.date[i] ?? "",
    probability: columns.probability[i] / 1000,
    x: columns.x[i] / 1000,
    y: columns.y[i] / 1000,
  }));
  return { ...entry, senses, lines, periods, lang: languageOf(entry.text) };
}

const textOf = (line) => line.left + line.keyword + line.right;
const sourceOf = (line) => [line.date, line.title, line.document].filter(Boolean).join(" · ");

/** A line's full text, sense and source. */
const describe = (word, line) =>
  quotation(
    line,
    word.lang,
    dot(word.groupOf[line.sense].first),
    `${word.groupOf[line.sense].name}, ${percent(line.probability)} sure · ${sourceOf(line)}`,
  );
