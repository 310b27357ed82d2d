// The samples as points in a plane, coloured by group or by one regulator's activity.
const MAP = { side: 400, top: 26, left: 24 };
const MOST_NAMED_GROUPS = 12; // more are numbered
const MOST_NAMED_POINTS = 24;
const HEART = { radius: 36, tries: 40 };
const COLOUR_STEPS = 32;

const quantile = (sorted, share) => {
  const at = share * (sorted.length - 1);
  return sorted[Math.floor(at)] + (at % 1) * (sorted[Math.ceil(at)] - sorted[Math.floor(at)]);
};
const inOrder = (values) => Float64Array.from(values).filter(Number.isFinite).sort();

// The values of each group, in order. Without a grouping, all are one group.
function byGroup(values, grouping) {
  const lists = (grouping?.groups ?? [null]).map(() => []);
  values.forEach((value, sample) => lists[grouping?.of_drawn[sample] ?? 0]?.push(value));
  return lists.map(inOrder);
}

function mapAxisTitles({ name, shares }) {
  if (shares) return shares.map((share, i) => `PC ${i + 1} of activity (${percent(share)})`);
  const stem = clipped(name.replace(/^x_/i, ""));
  const known = { umap: "UMAP", tsne: "t-SNE", pca: "PC", phate: "PHATE" };
  return [1, 2].map((axis) => `${Object.hasOwn(known, stem.toLowerCase()) ? known[stem.toLowerCase()] : stem} ${axis}`);
}

// The points of the samples that have a place. A file's own embedding keeps its proportions.
function mapPoints(study) {
  const [xs, ys] = [study.map.x, study.map.y].map((coded) => decoded(coded, study.drawn));
  const [across, up] = [xs, ys].map((values) => axisOver("", inOrder(values)));
  const span = Math.max(across.high - across.low, up.high - up.low);
  const widened = ({ low, high }) => (study.map.shares ? { low, high } : { low: (low + high - span) / 2, high: (low + high + span) / 2 });
  const [x, y] = [scale(widened(across), MAP.left, MAP.left + MAP.side), scale(widened(up), MAP.top + MAP.side, MAP.top)];
  // They are shuffled, so that a file that is sorted by group hides no group under another.
  const lot = (sample) => (sample * Math.SQRT2) % 1;
  return range(study.drawn)
    .filter((sample) => Number.isFinite(xs[sample]))
    .sort((a, b) => lot(a) - lot(b))
    .map((sample) => ({ sample, x: tenths(x(xs[sample])), y: tenths(y(ys[sample])) }));
}

function mapPlate(study, title, colourOf, keyWidth, ...more) {
  const { side, top, left } = MAP;
  const [across, up] = mapAxisTitles(study.map);
  const r = tenths(Math.min(6, Math.max(1.4, 90 / Math.sqrt(study.points.length))));
  const dot = ({ sample, x, y }) =>
    svg("circle", { cx: x, cy: y, r, fill: colourOf(sample) }, study.names.length > 0 ? tip(study.names[sample]) : null);
  return plate(
    title,
    Math.max(left + side + keyWidth, left + captionWidth(title)),
    top + side + 22,
    caption(title, left),
    svg("path", { d: `M${left} ${top}v${side}h${side}`, fill: "none", stroke: INK }),
    label(across, "middle", { x: left + side / 2, y: top + side + 17 }),
    turned(up, "middle", left - 8, top + side / 2),
    svg("g", { class: "dots" }, study.points.map(dot)),
    ...more,
  );
}

function sampleNames(study) {
  const { side, top, left } = MAP;
  const names = study.points.map(({ sample, x, y }) => ({ text: clipped(study.names[sample] ?? ""), x, y }));
  return placeNames(names, names, { left, right: left + side, top, bottom: top + side });
}

// The point, among a few of the group's, around which it is densest and least mixed with others.
function heartOf(own, all) {
  const density = (points, { x, y }) => points.reduce((sum, point) => sum + Math.max(0, 1 - ((point.x - x) ** 2 + (point.y - y) ** 2) / HEART.radius ** 2), 0);
  const tried = own.slice(0, HEART.tries);
  const scores = tried.map((point) => density(own, point) ** 2 / density(all, point));
  return tried[scores.indexOf(Math.max(...scores))];
}

// A name sits on its group's heart, or on the nearest of its points where no other name is.
function groupNames(study, grouping, texts) {
  const taken = [];
  return texts.flatMap((text, group) => {
    const own = study.points.filter(({ sample }) => grouping.of_drawn[sample] === group);
    if (own.length === 0) return [];
    const { x, y } = heartOf(own, study.points);
    const half = captionWidth(text) / 2;
    const distance = (point) => Math.hypot(point.x - x, point.y - y);
    own.sort((a, b) => distance(a) - distance(b));
    const lift = distance(own[own.length >> 1]) < FONT_SIZE / 2 ? FONT_SIZE : 0; // or it would hide a tight group
    const place = own
      .map((point) => ({ half, x: tenths(Math.min(Math.max(point.x, MAP.left + half), MAP.left + MAP.side - half)), y: point.y - lift }))
      .find((point) => taken.every((other) => Math.abs(other.x - point.x) > half + other.half || Math.abs(other.y - point.y) > FONT_SIZE));
    if (!place) return [];
    taken.push(place);
    const at = { x: place.x, y: tenths(place.y + 4), "font-weight": "bold" };
    return [label(text, "middle", { ...at, fill: "#fff", stroke: "#fff", "stroke-width": 3, "stroke-linejoin": "round" }), label(text, "middle", at)];
  });
}

function groupMap(study, grouping) {
  const numbered = grouping.groups.length > MOST_NAMED_GROUPS;
  const names = grouping.groups.map(({ name }, group) => `${numbered && name !== String(group) ? `${group + 1}. ` : ""}${clipped(name, 28)}`);
  const marks = grouping.groups.map(({ name }, group) => (!numbered ? clipped(name, 20) : name === String(group) ? name : String(group + 1)));
  const perColumn = Math.ceil(names.length / Math.ceil(names.length / 24));
  const columnWidth = widest(names) + 26;
  const key = (name, group) => {
    const [x, y] = [MAP.left + MAP.side + 14 + Math.floor(group / perColumn) * columnWidth, MAP.top + 8 + (group % perColumn) * 15];
    return [svg("circle", { cx: x, cy: y, r: 4.5, fill: groupColour(group) }), label(name, "start", { x: x + 9, y: y + 4 })];
  };
  return mapPlate(
    study,
    clipped(grouping.column),
    (sample) => groupColour(grouping.of_drawn[sample]),
    Math.ceil(names.length / perColumn) * columnWidth + 4,
    study.drawn <= MOST_NAMED_POINTS ? sampleNames(study) : groupNames(study, grouping, marks),
    names.flatMap(key),
  );
}

function activityMap(study, grouping, regulon) {
  const { values } = study.activity(regulon);
  const sorted = inOrder(values);
  // A few extreme cells would leave all the others one colour, unless they are a rare group.
  const ends = (sorted.length > 100 ? [0.01, 0.99] : [0, 1]).map((share) => quantile(sorted, share));
  const medians = byGroup(values, grouping).map((own) => quantile(own, 0.5));
  const marks = inOrder([...ends, ...medians]);
  const [low, high] = [marks[0], marks.at(-1)];
  const axis = high > low ? linearAxis(study.measure, low, high) : axisOver(study.measure, sorted);
  const place = scale(axis, 0, 1);
  const colours = range(COLOUR_STEPS + 1).map((step) => VIRIDIS(step / COLOUR_STEPS));
  return mapPlate(
    study,
    `${clipped(study.regulons[regulon].name)} activity`,
    (sample) => colours[Math.round(Math.min(Math.max(place(values[sample]), 0), 1) * COLOUR_STEPS)] ?? FAINT,
    COLOUR_BAR_WIDTH + 12,
    colourBar(axis, VIRIDIS, MAP.left + MAP.side + 12, MAP.top, 130),
  );
}

