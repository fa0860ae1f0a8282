// Small helpers. Every string reaches the page as a text node, never as markup.

const byId = (id) => document.getElementById(id);

/** A new element. Children are nodes or strings. */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const div = (className, ...children) => make("div", { className }, ...children);
const span = (className, ...children) => make("span", { className }, ...children);
const button = (properties, ...children) => make("button", properties, ...children);

function styled(element, style) {
  Object.assign(element.style, style);
  return element;
}

/** Replace an element's children, and keep the focus at its place among them. */
function refill(element, children) {
  const focused = [...element.children].indexOf(document.activeElement);
  element.replaceChildren(...children);
  element.children[focused]?.focus({ preventScroll: true });
}

const NUMBERS = new Intl.NumberFormat("en");
const number = (value) => NUMBERS.format(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
const oneLine = (text) => text.replace(/\s+/g, " ");
const languageOf = (text) => (/\p{Script=Han}/u.test(text) ? "zh" : "");

function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(share * 100)}%`;
}

/** Browsers throw when storage is switched off or full. Says whether the action went through. */
function ifStorageWorks(action) {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
