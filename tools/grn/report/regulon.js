// One regulator: where it is active, and what its targets are.
const FEWEST_FOR_VIOLIN = 20; // a smaller group is drawn point by point
const DRAWN_TARGETS = 20;
const TARGET_ROWS = 10;

// The outline of a Gaussian kernel density, with Scott's bandwidth, from the lowest to the highest.
function violin(sorted, step, middle, halfWidth, y) {
  const quartiles = quantile(sorted, 0.75) - quantile(sorted, 0.25);
  const bandwidth = Math.max(step, (quartiles / 1.34) * sorted.length ** -0.2, (sorted.at(-1) - sorted[0]) / 40) || 1;
  const levels = range(41).map((i) => sorted[0] + ((sorted.at(-1) - sorted[0]) * i) / 40);
  const densities = levels.map((level) => sorted.reduce((sum, value) => sum + Math.exp(-(((value - level) / bandwidth) ** 2) / 2), 0));
  const peak = Math.max(...densities);
  const side = (sign) => levels.map((level, i) => `${tenths(middle + (sign * halfWidth * densities[i]) / peak)},${tenths(y(level))}`);
  return [...side(1), ...side(-1).reverse()].join(" ");
}

function distributionPlate(study, grouping, regulon) {
  const { values, step } = study.activity(regulon);
  const groups = grouping?.groups ?? [{ name: `all ${study.noun}s` }];
  const names = groups.map(({ name }) => clipped(name, 28));
  const slot = Math.max(18, Math.min(110, 340 / groups.length));
  const slanted = widest(names) > slot - 6;
  const reach = slanted ? 0.71 * widest(names) : 0;
  const [left, top, bottom] = [Math.max(56, slanted ? 0.71 * textWidth(names[0]) : 0), 26, 320];
  const axis = axisOver(study.measure, inOrder(values));
  const y = scale(axis, bottom, top);
  const lists = byGroup(values, grouping);
  const draw = (name, group) => {
    const sorted = lists[group];
    const middle = tenths(left + (group + 0.5) * slot);
    const [first, median, third] = [0.25, 0.5, 0.75].map((share) => tenths(y(quantile(sorted, share))));
    const dot = (value, i) => svg("circle", { cx: tenths(middle + (((i * 0.618) % 1) - 0.5) * slot * 0.3), cy: tenths(y(value)), r: Math.min(4.5, slot / 8), fill: groupColour(group) });
    const shapes = () =>
      sorted.length < FEWEST_FOR_VIOLIN
        ? [rule(middle - slot * 0.3, median, middle + slot * 0.3, median, { "stroke-width": 1.5 }), ...[...sorted].map(dot)]
        : [
            svg("polygon", { points: violin(sorted, step, middle, slot * 0.44, y), fill: groupColour(group), stroke: groupColour(group), "stroke-width": 0.6 }),
            rule(middle, first, middle, third, { "stroke-width": 3 }),
            svg("circle", { cx: middle, cy: median, r: 2.2, fill: "#fff", stroke: INK }),
          ];
    return [
      sorted.length > 0 ? svg("g", { class: "spread" }, tip(`${groups[group].name}: median ${threeDigits(quantile(sorted, 0.5))}`), shapes()) : null,
      slanted ? turned(name, "end", middle + 4, bottom + 12, {}, -45) : label(name, "middle", { x: middle, y: bottom + 17 }),
    ];
  };
  const title = `${clipped(study.regulons[regulon].name)} activity${grouping ? ` by ${clipped(grouping.column)}` : ""}`;
  const right = left + groups.length * slot;
  return plate(title, Math.max(right + 6, left + captionWidth(title)), bottom + 26 + reach, caption(title, left), leftAxis(axis, y, left), rule(left, bottom, right, bottom), names.flatMap(draw));
}

// `bars` have a text, a value and perhaps onChoose. `colours` are for those above and below 0.
function barPlate(title, axisTitle, bars, colours) {
  const texts = bars.map(({ text }) => clipped(text));
  const [left, top, row, width] = [widest(texts) + 12, 26, 15, Math.max(220, textWidth(axisTitle))];
  const bottom = top + bars.length * row + 3;
  const axis = axisOver(axisTitle, [0, ...bars.map(({ value }) => value)]);
  const x = scale(axis, left, left + width);
  const draw = ({ value, onChoose }, i) => [
    chosenBy(label(texts[i], "end", { x: left - 4, y: top + i * row + 11, ...GENE }), onChoose),
    svg("rect", { x: tenths(x(Math.min(value, 0))), y: top + i * row + 1, width: tenths(Math.abs(x(value) - x(0))), height: row - 3, fill: colours[value < 0 ? 1 : 0] }),
  ];
  return plate(title, Math.max(left + width + 16, captionWidth(title)), bottom + 42, caption(title, 2), bars.flatMap(draw), rule(x(0), top, x(0), bottom), bottomAxis(axis, x, bottom));
}

const TARGET_COLUMNS = [
  COLUMNS.find(({ key }) => key === "rank"),
  COLUMNS.find(({ key }) => key === "target"),
  { key: "weight", title: "Weight", kind: "number", show: threeDigits, first: -1 },
  COLUMNS.find(({ key }) => key === "sign"),
  { key: "stability", title: "Stability", kind: "number", show: percent, first: -1 },
];

function targetPanel({ name, size, members }) {
  const rows = members.map(([target, weight, stability = null], i) => ({ rank: i + 1, target, weight, sign: Math.sign(weight), stability }));
  const columns = knownColumns(TARGET_COLUMNS, rows);
  const bars = rows.slice(0, DRAWN_TARGETS).map(({ target, weight }) => ({ text: target, value: weight }));
  const table = html(
    "div",
    { id: "targets", class: "listing" },
    html("h3", {}, `${counted(size, "target")} of ${name}`),
    note(
      size > rows.length ? `Only the strongest ${whole(rows.length)} are in this page. ` : "",
      columns.includes(TARGET_COLUMNS.at(-1)) ? "Stability is the share of resamples in which the gene is a target." : "",
    ),
    searchedTable(columns, rows, ["target"], "Search for a target", "No target matches", TARGET_ROWS),
  );
  // Bars of one length say nothing.
  const varied = bars.some(({ value }) => Math.abs(value) !== Math.abs(bars[0].value));
  return [varied ? barPlate(`Strongest targets of ${clipped(name)}`, "Weight", bars, [ACTIVATES, REPRESSES]) : null, table];
}

function mapNote(study) {
  const { name } = study.map;
  return note(
    `A regulator's activity in a ${study.noun} is read from its targets' expression, and not from its own. `,
    name
      ? `The ${study.noun}s lie where the file's embedding ${name} puts them. `
      : `The file has no embedding, such as a UMAP, so the ${study.noun}s lie along the first two principal components of the activities. `,
    study.drawn < study.samples
      ? `These figures draw ${whole(study.drawn)} of the ${counted(study.samples, study.noun)}, and a small group may have more than its share. The rest of the page uses them all. `
      : "",
    study.names.length > 0 ? "" : "Drawn activities are rounded to 63 levels.",
  );
}

// Returns its parts, and a function that shows a regulon.
function regulonPanel(study, grouping) {
  const order = range(study.regulons.length).sort((a, b) => nameOrder(study.regulons[a].name, study.regulons[b].name));
  const [maps, details] = [html("div", { id: "maps", class: "plates" }), html("div", { class: "plates" })];
  const groups = grouping ? groupMap(study, grouping) : null;
  const printed = html("span", { class: "printed" });
  const show = (regulon) => {
    study.chosen = regulon;
    select.value = order.indexOf(regulon);
    printed.textContent = study.regulons[regulon].name;
    for (const place of [maps, details]) place.replaceChildren();
    fill(maps, {}, [groups, activityMap(study, grouping, regulon)]);
    fill(details, {}, [distributionPlate(study, grouping, regulon), ...targetPanel(study.regulons[regulon])]);
  };
  const select = chooser("Regulator", order.map((regulon) => study.regulons[regulon].name), 0, (choice) => show(order[choice]));
  show(study.chosen);
  return { parts: [html("label", { class: "controls" }, "Regulator", select, printed), mapNote(study), maps, details], show };
}

