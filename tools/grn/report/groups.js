// The regulators of each group: a heat map, and a short table for each.
const MOST_HEAT_SAMPLES = 48; // so few samples have a row each
const USUAL_HEAT_COLUMNS = 50;
const DEEPEST_Z = 3; // or one rare group would leave all the others white
const HEAT_WIDTH = 1150;
const CARD_ROWS = 5;

// The regulons that are above their average in a group, from the highest down.
const topRegulons = (group, count) =>
  range(group.scaled.length)
    .filter((regulon) => group.scaled[regulon] > 0)
    .sort((a, b) => group.scaled[b] - group.scaled[a])
    .slice(0, count);

// A regulator that several groups have among their best stands with the one where it is highest.
function markerColumns(groups, count) {
  const lists = groups.map((group) => topRegulons(group, count));
  const owner = (regulon) =>
    range(groups.length)
      .filter((group) => lists[group].includes(regulon))
      .reduce((best, group) => (groups[group].scaled[regulon] > groups[best].scaled[regulon] ? group : best));
  return lists.flatMap((list, group) => list.filter((regulon) => owner(regulon) === group).map((regulon) => ({ regulon, group })));
}

const variableColumns = (study, count) =>
  study.byVariance.slice(0, count).map((regulon) => ({ regulon, group: -1 }));

function sampleRows(study, grouping) {
  const groupOf = (sample) => grouping?.of_drawn[sample] ?? -1;
  return range(study.drawn)
    .sort((a, b) => groupOf(a) - groupOf(b))
    .map((sample) => ({
      name: study.names[sample],
      group: groupOf(sample),
      value: (regulon) => {
        const { values, mean, spread } = study.activity(regulon);
        return (values[sample] - mean) / spread;
      },
    }));
}

const groupRows = (grouping) => grouping.groups.map(({ name, scaled }, group) => ({ name, group, value: (regulon) => scaled[regulon] ?? NaN }));

// Where each of these starts, with a gap wherever the group changes.
function offsets(items, size, gap) {
  let gaps = 0;
  return items.map((item, i) => i * size + gap * (gaps += i > 0 && item.group !== items[i - 1].group));
}

function heatMap(study, grouping, rows, columns, bySample) {
  const rowNames = rows.map(({ name }) => clipped(name));
  const columnNames = columns.map(({ regulon }) => clipped(study.regulons[regulon].name));
  const blockNames = bySample && grouping ? grouping.groups.map(({ name }) => clipped(name)) : [];
  const blockWidth = blockNames.length > 0 ? Math.max(...blockNames.map(captionWidth)) + 8 : 0;
  const left = blockWidth + widest(rowNames) + 20;
  const gap = rows.length > 20 ? 1 : 3;
  const room = HEAT_WIDTH - left - COLOUR_BAR_WIDTH - 20 - gap * new Set(columns.map(({ group }) => group)).size;
  const cell = Math.max(13, Math.min(24, Math.floor(room / columns.length)));
  const rowHeight = rows.length > 20 ? 14 : 24;
  const [xs, ys] = [offsets(columns, cell, gap), offsets(rows, rowHeight, bySample ? gap : 0)];
  const top = 12;
  const [right, bottom] = [left + xs.at(-1) + cell, top + ys.at(-1) + rowHeight];

  const sizes = rows.flatMap((row) => columns.map(({ regulon }) => Math.abs(row.value(regulon)))).filter(Number.isFinite);
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0.05);
  const limit = Math.min(DEEPEST_Z, Math.ceil(largest * 10) / 10);
  const key = {
    title: bySample ? "Activity (z-score)" : "Mean activity (z-score)",
    low: -limit,
    high: limit,
    ticks: [-limit, 0, limit],
    name: (value) => `${largest <= limit || value === 0 ? "" : value > 0 ? "\u2265" : "\u2264"}${threeDigits(value)}`,
  };
  const keyHeight = 132;

  const drawColumn = ({ regulon, group }, i) => {
    const x = left + xs[i];
    const cells = rows.map((row, j) => {
      const value = row.value(regulon);
      const known = Number.isFinite(value);
      const box = { x, y: top + ys[j], width: cell, height: rowHeight, fill: known ? DIVERGING(0.5 + value / limit / 2) : FAINT };
      return svg("rect", box, tip(`${study.regulons[regulon].name} in ${row.name}: ${known ? twoPlaces(value) : "unknown"}`));
    });
    const parts = [
      group < 0 ? null : svg("rect", { x, y: top - 9, width: cell, height: 6, fill: groupColour(group) }),
      svg("g", { class: "cells", stroke: "#fff", "stroke-width": 0.6 }, cells),
      turned(columnNames[i], "end", x + cell / 2 + 4, bottom + 6, GENE),
    ];
    return chosenBy(svg("g", {}, parts), () => study.choose(regulon));
  };
  const drawRow = ({ group }, j) => [
    label(rowNames[j], "end", { x: left - 14, y: top + ys[j] + rowHeight / 2 + 4 }),
    grouping ? svg("rect", { x: left - 9, y: top + ys[j], width: 6, height: rowHeight, fill: groupColour(group) }) : null,
  ];
  const drawBlock = (name, group) => {
    const middles = ys.filter((_, j) => rows[j].group === group);
    return label(name, "start", { x: 2, y: top + (middles[0] + middles.at(-1) + rowHeight) / 2 + 4, "font-weight": "bold" });
  };
  return plate(
    grouping ? `Regulators by ${grouping.column}` : "Regulators by sample",
    right + 16 + COLOUR_BAR_WIDTH,
    Math.max(bottom + widest(columnNames) + 12, top + keyHeight + 10),
    columns.map(drawColumn),
    rows.flatMap(drawRow),
    blockNames.map(drawBlock),
    colourBar(key, DIVERGING, right + 16, top, keyHeight),
  );
}

const leftOutGroups = (grouping) =>
  grouping.count > grouping.groups.length ? notice(`Only the largest ${grouping.groups.length} of the ${whole(grouping.count)} groups are shown.`) : null;

function heatPanel(study, grouping) {
  const bySample = !study.cells && study.samples <= MOST_HEAT_SAMPLES;
  if (!grouping && !bySample)
    return [note(`The ${study.noun}s were not grouped. Name a column, such as the cell type or the condition, with --by.`)];
  const rows = bySample ? sampleRows(study, grouping) : groupRows(grouping);
  const counts = grouping ? [1, 2, 3, 5, 8, 10, 20] : [20, 50, 100]; // the last is only for those who ask
  const columnsOf = (count) => (grouping ? markerColumns(grouping.groups, count) : variableColumns(study, count));
  const usual = Math.max(0, counts.slice(0, -1).findLastIndex((count) => columnsOf(count).length <= USUAL_HEAT_COLUMNS));
  const [place, printed] = [html("div"), html("span", { class: "printed" })];
  const draw = (choice) => {
    const columns = columnsOf(counts[choice]);
    printed.textContent = counts[choice];
    place.replaceChildren(columns.length > 0 ? heatMap(study, grouping, rows, columns, bySample) : notice("No regulator stands out in any group."));
  };
  draw(usual);
  return [
    note(
      "Up to ",
      chooser("Regulators to show", counts.map(String), usual, draw),
      printed,
      grouping ? ` of the regulators that stand out most in each group of ${grouping.column}. ` : " of the regulators that vary most. ",
      `Red is more active than the regulator's average over all ${study.noun}s, and blue is less, in standard deviations. `,
      html("span", { class: "hint" }, "Choose a regulator to see its targets."),
    ),
    grouping ? leftOutGroups(grouping) : null,
    place,
  ];
}

function groupCards(study, grouping) {
  const columns = [
    { key: "name", title: "Regulator", kind: "gene", show: study.link },
    { key: "scaled", title: "Mean z", kind: "number", show: twoPlaces },
    { key: "specificity", title: "Specificity", kind: "number", show: twoPlaces },
    { key: "on", title: "On", kind: "number", show: percent },
  ].filter(({ key }) => key !== "on" || study.cells);
  const card = (group, index, count) => {
    const rows = topRegulons(group, count).map((regulon) => ({
      name: study.regulons[regulon].name,
      scaled: group.scaled[regulon],
      specificity: group.specificity[regulon],
      on: group.on?.[regulon] ?? null,
    }));
    const swatch = html("span", { class: "swatch", style: `background: ${groupColour(index)}` });
    return html("div", {}, html("h3", {}, swatch, group.name, " ", html("span", { class: "note" }, counted(group.size, study.noun))), plainTable(columns, rows));
  };
  const counts = [CARD_ROWS, 10, 25];
  const cards = html("div", { class: "cards" });
  const draw = (choice) => cards.replaceChildren(...grouping.groups.map((group, index) => card(group, index, counts[choice])));
  draw(0);
  return [
    note(
      html("span", { class: "hint" }, "Show ", chooser("Regulators in each table", counts.map(String), 0, draw), " for each group. "),
      "Regulators are ranked by the group's mean activity, as a z-score. Specificity is the regulon specificity score, which is 1 if a regulator ",
      "is active in that group alone",
      study.cells ? ". On is the share of the group's cells in which it is switched on." : ".",
    ),
    cards,
  ];
}

