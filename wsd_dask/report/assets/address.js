// What the page shows is all in its address, as in #bank?sense=bank.2&search=river.

const PLAIN_VIEW = {
  word: "",
  sense: "", // an id or a name
  search: "",
  parts: "", // "yes" finds parts of words
  scope: "line",
  sort: "corpus",
  only: "", // "queue" or "checked"
  from: "", // dates
  to: "",
  region: "", // on the map: left, bottom, right and top, from 0 to 1
  field: "", // a kept field, and the value that it must have
  value: "",
};

function readAddress() {
  const [, word, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  // Unlike decodeURIComponent, this takes a stray "%" as it is.
  const named = new URLSearchParams(`word=${word.replace(/[+&]/g, encodeURIComponent)}&${query}`);
  const view = { ...PLAIN_VIEW };
  for (const name in view) view[name] = named.get(name) ?? view[name];
  return view;
}

function addressOf({ word, ...rest }) {
  const changed = Object.entries(rest).filter(([name, value]) => value !== PLAIN_VIEW[name]);
  const query = String(new URLSearchParams(changed));
  return `#${encodeURIComponent(word)}${query && "?"}${query}`;
}
