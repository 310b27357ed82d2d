// Every element is made here. Children that are strings become text, and never markup.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) if (child !== null) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = (id) => document.getElementById(id);
const note = (...children) => html("p", { class: "note" }, ...children);
const notice = (text) => html("p", { class: "notice" }, text);

const whole = (value) => value.toLocaleString("en-US");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

function rounded(value) {
  if (value === null) return "undefined";
  if (Number.isSafeInteger(value)) return whole(value);
  return Math.abs(value) < 0.001 ? value.toExponential(3) : value.toPrecision(4);
}

const withMinus = (text) => text.replaceAll("-", "\u2212");
const twoPlaces = (value) => withMinus(value.toFixed(2));
const threeDigits = (value) => withMinus(String(Number(value.toPrecision(3))));
const percent = (share) => `${Math.round(100 * share)}%`;
const probability = (value) => (value > 0 && value < 0.001 ? withMinus(value.toExponential(1)) : String(Number(value.toPrecision(2))));
const range = (count) => Array.from({ length: count }, (_, i) => i);

// `choices` are texts, and `onChange` gets the place of the one that is chosen.
function chooser(purpose, choices, chosen, onChange) {
  const select = html("select", { "aria-label": purpose }, choices.map((text, i) => html("option", { value: i }, text)));
  select.value = chosen;
  select.addEventListener("change", () => onChange(Number(select.value)));
  return select;
}

const figures = (pairs) =>
  pairs.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, rounded(value))));

const SIGNS = {
  1: { kind: "positive", text: "+ activates" },
  0: { kind: "unknown", text: "unknown" },
  "-1": { kind: "negative", text: "\u2212 represses" },
};

