// What all figures share: colours, text, scales, and saving.
const INK = "#1b2430";
const FAINT = "#c3c9d1";
const [ACTIVATES, REPRESSES] = ["--positive", "--negative"].map((name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim());
const [RAISED, LOWERED] = ["#b2182b", "#2166ac"];

// Okabe and Ito's colours and then Paul Tol's, which colour-blind readers can tell apart. Groups are
// also named or numbered wherever they are drawn.
const GROUP_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#ddcc77", "#882255", "#44aa99", "#999933", "#777777", "#aa4499"];
const groupColour = (group) => (group < 0 ? FAINT : GROUP_COLOURS[group % GROUP_COLOURS.length]);

// Gives the colour at a place from 0 to 1.
const colourRamp = (...stops) => (place) => {
  const at = Math.min(Math.max(place, 0), 1) * (stops.length - 1);
  const low = Math.min(Math.floor(at), stops.length - 2);
  const channel = (stop, i) => parseInt(stops[stop].slice(1 + 2 * i, 3 + 2 * i), 16);
  const mixed = (i) => Math.round(channel(low, i) + (channel(low + 1, i) - channel(low, i)) * (at - low));
  return `#${range(3).map((i) => mixed(i).toString(16).padStart(2, "0")).join("")}`;
};
const DIVERGING = colourRamp(LOWERED, "#67a9cf", "#d1e5f0", "#f7f7f7", "#fddbc7", "#ef8a62", RAISED);
const VIRIDIS = colourRamp("#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80", "#5ec962", "#addc30", "#fde725");

const FONT_SIZE = 12;
const LONGEST_LABEL = 36;
const ruler = document.createElement("canvas").getContext("2d");

const clipped = (text, most = LONGEST_LABEL) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}\u2026` : text);
const widthIn = (font) => (text) => {
  ruler.font = `${font} Helvetica, Arial, sans-serif`;
  return ruler.measureText(text).width;
};
const [textWidth, captionWidth] = [widthIn(`${FONT_SIZE}px`), widthIn("bold 14px")];
const widest = (texts) => Math.ceil(Math.max(0, ...texts.map(textWidth)));
const tenths = (value) => Math.round(10 * value) / 10;
const scale = (axis, from, to) => (value) => from + ((value - axis.low) / (axis.high - axis.low)) * (to - from);

const label = (text, anchor, at) => svg("text", { "text-anchor": anchor, ...at }, text);
const turned = (text, anchor, x, y, more = {}, angle = -90) => label(text, anchor, { transform: `translate(${x} ${y}) rotate(${angle})`, ...more });
const caption = (text, x) => label(text, "start", { x, y: 14, "font-weight": "bold", "font-size": 13 });
const rule = (x1, y1, x2, y2, more = {}) => svg("line", { x1, y1, x2, y2, stroke: INK, ...more });
const tip = (text) => svg("title", {}, text);
const GENE = { "font-style": "italic" };

function chosenBy(element, onChoose) {
  if (!onChoose) return element;
  element.classList.add("choice");
  element.addEventListener("click", onChoose);
  return element;
}

// An axis over these values with a little room at each end, and an extent even if they are equal.
function axisOver(title, values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (!(low <= high)) return linearAxis(title, 0, 1);
  const room = (high - low) / 20 || Math.abs(low) / 10 || 1;
  return linearAxis(title, low - room, high + room);
}

const bottomAxis = (axis, x, y) => [
  rule(x(axis.low), y, x(axis.high), y),
  ...axis.ticks.flatMap((value) => [rule(x(value), y, x(value), y + 4), label(threeDigits(value), "middle", { x: x(value), y: y + 17 })]),
  label(axis.title, "middle", { x: (x(axis.low) + x(axis.high)) / 2, y: y + 34 }),
];

const leftAxis = (axis, y, x) => [
  rule(x, y(axis.low), x, y(axis.high)),
  ...axis.ticks.flatMap((value) => [rule(x - 4, y(value), x, y(value)), label(threeDigits(value), "end", { x: x - 7, y: y(value) + 4 })]),
  turned(axis.title, "middle", 13, (y(axis.low) + y(axis.high)) / 2),
];

// It is COLOUR_BAR_WIDTH wide, with its labels. Bands are drawn because editors mangle gradients.
const COLOUR_BAR_WIDTH = 90;
function colourBar(axis, ramp, x, top, height) {
  const bands = 40;
  const y = scale(axis, top + height, top);
  const band = (i) => svg("rect", { x, y: tenths(top + (i * height) / bands), width: 11, height: tenths(height / bands + 0.6), fill: ramp(1 - (i + 0.5) / bands) });
  const name = axis.name ?? threeDigits;
  return [
    ...range(bands).map(band),
    ...axis.ticks.map((value) => label(name(value), "start", { x: x + 15, y: y(value) + 4 })),
    turned(axis.title, "middle", x + 26 + widest(axis.ticks.map(name)) + 4, top + height / 2),
  ];
}

// Puts each of the names, which have a text, x and y, beside its point, or leaves it out if it would
// cover an earlier one or one of the points, or leave the frame.
function placeNames(names, points, frame, more = {}) {
  const taken = points.map(({ x, y }) => ({ left: x - 3, right: x + 3, top: y - 3, bottom: y + 3 }));
  const isFree = (box) =>
    box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom &&
    taken.every((other) => box.right <= other.left || box.left >= other.right || box.bottom <= other.top || box.top >= other.bottom);
  return names.flatMap(({ text, x, y, onChoose }) => {
    const width = textWidth(text) + 2;
    const box = [[7, -6], [-7 - width, -6], [-width / 2, -19], [-width / 2, 7], [4, -16], [-4 - width, -16], [4, 4], [-4 - width, 4]]
      .map(([dx, dy]) => ({ left: x + dx, right: x + dx + width, top: y + dy, bottom: y + dy + FONT_SIZE }))
      .find(isFree);
    if (!box) return [];
    taken.push(box);
    return chosenBy(label(text, "start", { x: tenths(box.left + 1), y: tenths(box.bottom - 2), ...more }), onChoose);
  });
}

// Each with its initial value. The root of a saved figure has no style sheet to inherit from.
const SAVED_STYLES = {
  fill: "rgb(0, 0, 0)",
  stroke: "none",
  "stroke-width": "1px",
  "stroke-dasharray": "none",
  "stroke-linejoin": "miter",
  "font-family": "",
  "font-size": "",
  "text-anchor": "start",
  "dominant-baseline": "auto",
};

// Writes into a copy's attributes what the page's style sheet does to the original.
function copyStyles(original, copy, inherited) {
  const computed = getComputedStyle(original);
  const own = Object.fromEntries(Object.keys(SAVED_STYLES).map((name) => [name, computed.getPropertyValue(name)]));
  for (const [name, value] of Object.entries(own)) if (value !== inherited[name] || copy.hasAttribute(name)) copy.setAttribute(name, value);
  for (const name of ["class", "style"]) copy.removeAttribute(name);
  [...original.children].forEach((child, i) => copyStyles(child, copy.children[i], own));
}

function standAlone(picture) {
  const copy = picture.cloneNode(true);
  const { x, y, width, height } = picture.viewBox.baseVal;
  copyStyles(picture, copy, SAVED_STYLES);
  fill(copy, { width, height }, []).prepend(svg("rect", { x, y, width, height, fill: "#fff" }));
  copy.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  // XML cannot hold these characters, even as escapes.
  const text = new XMLSerializer().serializeToString(copy).replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, "\ufffd");
  return `<?xml version="1.0" encoding="UTF-8"?>\n${text}\n`;
}

function saveButton(picture) {
  const title = picture.getAttribute("aria-label");
  const button = html("button", { class: "save", "aria-label": `Save as SVG: ${title}` }, "Save SVG");
  button.addEventListener("click", () => {
    const href = URL.createObjectURL(new Blob([standAlone(picture)], { type: "image/svg+xml" }));
    html("a", { href, download: `${title.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80)}.svg` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  });
  return button;
}

const savable = (picture) => html("figure", {}, html("div", { class: "scroll" }, picture), saveButton(picture));

// A figure that is drawn at its own size.
function plate(title, width, height, ...parts) {
  const size = { width: Math.ceil(width), height: Math.ceil(height) };
  const attributes = { class: "plate", viewBox: `0 0 ${size.width} ${size.height}`, ...size, fill: INK, "font-size": FONT_SIZE };
  return savable(svg("svg", { ...attributes, role: "img", "aria-label": title }, ...parts));
}

