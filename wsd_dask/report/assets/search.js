// From what a user types to the places where it stands in a text.

/** One spelling for a word or a name, as `spelling.normalize` gives it. */
const folded = (text) =>
  text
    .replace(/[\u00ad\u200c\u200d\u2060]/g, "")
    .replace(/[’ʼ＇]/g, "'")
    .normalize("NFKC")
    .toUpperCase()
    .toLowerCase();

// A letter or digit of a script that puts blanks between its words.
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]]`;
const WORD = new RegExp(`^${LETTER}`, "v");
const TOKENS = new RegExp(String.raw`${LETTER}+|\S`, "gv");

/** A pattern for a character in any case, as a full-width letter too, and for any apostrophe. */
function spellings(character) {
  if ("'’ʼ＇".includes(character)) return "['’ʼ＇]";
  const plain = character.normalize("NFKC");
  const wide = /^[!-~]$/.test(plain) ? String.fromCharCode(plain.charCodeAt(0) + 0xfee0) : plain;
  const each = [character, plain, wide].filter((spelling) => [...spelling].length === 1);
  return `[${each.map((spelling) => `\\u{${spelling.codePointAt(0).toString(16)}}`).join("")}]`;
}

/** Finds a phrase, whatever its case and spacing, as whole words unless `parts`. Null if empty. */
function patternFor(query, parts = false) {
  const tokens = query.normalize().match(TOKENS);
  if (!tokens) return null;
  const isWord = tokens.map((token) => WORD.test(token));
  const source = tokens.map((token, i) => {
    const [first, ...rest] = Array.from(token, spellings);
    // Blanks matter only between two words: not beside punctuation, nor in Chinese.
    const gap = i === 0 ? "" : isWord[i - 1] && isWord[i] ? "\\s+" : "\\s*";
    // The check that a word starts here follows its first letter, which rules most places out.
    const start = i === 0 && isWord[i] && !parts ? `(?<!${LETTER}.)` : "";
    return gap + first + start + rest.join("");
  });
  const end = isWord.at(-1) && !parts ? `(?!${LETTER})` : "";
  return new RegExp(source.join("") + end, "giv");
}

const holds = (text, pattern) => text.search(pattern) >= 0;

/** The `[start, end]` of each match of any pattern, in order. */
const matchesIn = (text, patterns) =>
  patterns
    .flatMap((pattern) =>
      Array.from(text.matchAll(pattern), (m) => [m.index, m.index + m[0].length]),
    )
    .sort(([a], [b]) => a - b);
