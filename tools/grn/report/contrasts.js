// The differences between groups, of regulators' activities or of edges.
const NAMED_DIFFERENCES = 16;
const DRAWN_EFFECTS = 20;
const DIFFERENCE_ROWS = 10;
const SMALLEST_P = 1e-300;

const comparisonName = ({ group, reference, within }) => `${group} vs ${reference ?? "the rest"}${within === null ? "" : `, in ${within}`}`;

// `rows` are the clearest of `tested`.
function volcano(title, effectTitle, rows, tested, cut) {
  const frame = { left: 56, right: 470, top: 44, bottom: 380 };
  const height = ({ p }) => -Math.log10(Math.max(p, SMALLEST_P));
  const passes = ({ fdr }) => fdr <= cut;
  const reach = 1.1 * Math.max(...rows.map(({ effect }) => Math.abs(effect)));
  const across = axisOver(effectTitle, [-reach, reach]);
  const up = linearAxis("\u2212log10 p", 0, 1.08 * Math.max(2, ...rows.map(height)));
  const [x, y] = [scale(across, frame.left, frame.right), scale(up, frame.bottom, frame.top)];
  const at = (row) => ({ x: tenths(x(row.effect)), y: tenths(y(height(row))) });
  const colour = (row) => (!passes(row) ? FAINT : row.effect > 0 ? RAISED : LOWERED);
  const dot = (row) => {
    const says = tip(`${row.text}: effect ${threeDigits(row.effect)}, FDR ${probability(row.fdr)}`);
    return chosenBy(svg("circle", { cx: at(row).x, cy: at(row).y, r: 2.8, fill: colour(row) }, says), row.onChoose);
  };
  const passing = rows.filter(passes);
  const largest = [...passing].sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
  const named = new Set([...passing.slice(0, NAMED_DIFFERENCES / 2), ...largest.slice(0, NAMED_DIFFERENCES / 2), ...passing.slice(0, NAMED_DIFFERENCES)]);
  const level = y(Math.min(...passing.map(height)));
  const key = [[LOWERED, "lower"], [RAISED, "higher"], [FAINT, `FDR above ${cut}`]].flatMap(([fill, text], i) => [
    svg("circle", { cx: frame.left + 4 + 64 * i, cy: 28, r: 3.5, fill }),
    label(text, "start", { x: frame.left + 12 + 64 * i, y: 32 }),
  ]);
  return plate(
    title,
    Math.max(frame.right + 14, frame.left + captionWidth(title)),
    frame.bottom + 42,
    caption(title, frame.left),
    key,
    rows.length < tested ? label(`clearest ${whole(rows.length)} of ${whole(tested)}`, "end", { x: frame.right + 12, y: 32, "font-size": 11 }) : null,
    passing.length > 0 && passing.length < rows.length ? rule(frame.left, level, frame.right, level, { stroke: "#6f7884", "stroke-dasharray": "4 3" }) : null,
    svg("g", { class: "dots" }, rows.map(dot).reverse()),
    placeNames([...named].slice(0, NAMED_DIFFERENCES).map((row) => ({ text: clipped(row.text), ...at(row), onChoose: row.onChoose })), passing.map(at), frame, GENE),
    leftAxis(up, y, frame.left),
    bottomAxis(across, x, frame.bottom),
  );
}

function contrastVerdict({ tested, passing, count, units }, noun, cut) {
  const replicates = units.includes(null) ? null : `${whole(units[0])} against ${counted(units[1], "replicate")}`;
  if (tested === 0) {
    const cause = replicates
      ? `${replicates} cannot support a test.`
      : "Cells are not replicates, and no column of donors was given with --unit.";
    return notice(`These differences have no errors or p-values. ${cause} The effects describe these samples only, and may be chance.`);
  }
  const from = replicates ? `, with ${replicates}` : "";
  const untested = tested < count ? ` Another ${whole(count - tested)} could not be tested.` : "";
  return html("p", {}, `${whole(passing)} of ${counted(tested, noun)} ${passing === 1 ? "differs" : "differ"} at an FDR of ${cut}${from}.${untested}`);
}

function comparisonPanel(study, comparison, kind, cut) {
  const rows = comparison.rows.map(([regulator, target, effect, error, p, fdr], i) => ({
    rank: i + 1, regulator, target, effect, error, p, fdr,
    text: target === null ? regulator : `${regulator} \u2192 ${target}`,
    onChoose: study.chooserOf(regulator),
  }));
  const columns = [
    COLUMNS.find(({ key }) => key === "rank"),
    { key: "regulator", title: "Regulator", kind: "gene", order: nameOrder, show: study.link },
    COLUMNS.find(({ key }) => key === "target"),
    { key: "effect", title: "Effect", kind: "number", show: threeDigits, first: -1 },
    { key: "error", title: "Error", kind: "number", show: threeDigits },
    { key: "p", title: "p", kind: "number", show: probability },
    COLUMNS.find(({ key }) => key === "fdr"),
  ];
  const title = clipped(comparisonName(comparison), 70);
  const measured = rows.filter(({ effect }) => effect !== null);
  const tested = measured.filter(({ p, fdr }) => p !== null && fdr !== null);
  const bars = measured
    .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
    .slice(0, DRAWN_EFFECTS)
    .sort((a, b) => b.effect - a.effect)
    .map(({ text, effect, onChoose }) => ({ text, value: effect, onChoose }));
  const picture = tested.length > 0 ? volcano(title, kind.effect, tested, comparison.tested, cut) : barPlate(`${title} (not tested)`, kind.effect, bars, [RAISED, LOWERED]);
  const table = searchedTable(knownColumns(columns, rows), rows, ["regulator", "target"], "Search for a gene", "No gene matches", DIFFERENCE_ROWS);
  return [
    contrastVerdict(comparison, kind.noun, cut),
    comparison.count > rows.length ? note(`Only the clearest ${whole(rows.length)} of ${whole(comparison.count)} are in this page.`) : null,
    html("div", { class: "plates" }, picture, html("div", { class: "listing" }, table)),
  ];
}

// `kind` has the noun for what differs, the title of its effect, and a sentence on that.
function showContrast(section, study, contrast, kind, cut) {
  if (!contrast || contrast.count === 0) return section.remove();
  const { comparisons } = contrast;
  const [place, printed] = [html("div"), html("span", { class: "printed" })];
  const draw = (choice) => {
    printed.textContent = comparisonName(comparisons[choice]);
    place.replaceChildren();
    fill(place, {}, comparisonPanel(study, comparisons[choice], kind, cut));
  };
  const inFocus = Math.max(0, comparisons.findIndex(({ group, within }) => (within ?? group) === study.focus?.name));
  const first = comparisons.reduce((best, { passing }, i) => (passing > comparisons[best].passing ? i : best), inFocus);
  const choices = comparisons.map((comparison) => `${comparisonName(comparison)}${comparison.tested > 0 ? ` (${whole(comparison.passing)} differ)` : ""}`);
  draw(first);
  fill(section, {}, [
    html("label", { class: "controls" }, "Comparison", chooser("Comparison", choices, first, draw), printed),
    note(kind.meaning, " The table starts with the clearest differences, which need not be the largest.", contrast.count > comparisons.length ? ` Only the first ${comparisons.length} of ${whole(contrast.count)} comparisons are in this page.` : ""),
    place,
  ]);
}

