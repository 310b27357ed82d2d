// Past these, the controls behave worse than chance would explain.
const MAX_INFLATION = 1.2;
const MAX_DISCOVERIES = 2;

// The provenance's whole numbers come as text. What is unknown stays null.
const numberOf = (value) => (Number.isFinite(Number(value ?? NaN)) ? Number(value) : null);
const objectsOf = (value) => (Array.isArray(value) ? value.filter(isNested) : []);

const GUIDE_COLUMNS = [
  { key: "guide", title: "Guide", kind: "gene", order: nameOrder },
  { key: "gene", title: "Gene", kind: "gene", order: nameOrder },
  { key: "samples", title: "Samples", kind: "number", show: whole },
  { key: "efficiency", title: "Efficiency", kind: "number", show: percent },
  { key: "own-effect", title: "Own effect", kind: "number", show: twoPlaces },
  { key: "effects", title: "Effects", kind: "number", show: whole, first: -1 },
  { key: "status", title: "Status", order: nameOrder, show: (status) => html("span", { class: status === "used" ? "" : "negative" }, status) },
];

function verdict(calibration) {
  if (!calibration) return notice("There were too few controls to check the p-values, so the false discovery rates are untested.");
  const [pairs, discoveries, inflation] = ["pairs", "discoveries", "inflation"].map((key) => numberOf(calibration[key]));
  const passed = `${rounded(discoveries)} of ${rounded(pairs)} control pairs ${discoveries === 1 ? "passes" : "pass"} fdr 0.1`;
  if (discoveries > MAX_DISCOVERIES) return notice(`The controls show effects of their own: ${passed}, so expect more false edges than the fdr says.`);
  if (inflation > MAX_INFLATION)
    return notice(`The controls vary more than chance allows, so the run divided its squared z-scores by ${twoPlaces(inflation)}; ${passed}.`);
  return html("p", {}, `The controls behave as chance predicts: ${passed}.`);
}

// Both axes rise, so that an excess of small p-values lies above the diagonal.
function calibrationChart(tails) {
  const { log10 } = Math;
  const decades = Math.max(1, Math.ceil(Math.max(...tails.flatMap(({ p, share }) => [-log10(p), -log10(share)]))));
  const axis = (title) => ({
    title,
    low: -decades,
    high: 0,
    ticks: linearAxis(title, -decades, 0).ticks.filter(Number.isInteger),
    name: (power) => (power > -3 ? String(1 / 10 ** -power) : `1e${power}`),
  });
  return chart("Calibration on controls", axis("expected share of control pairs"), axis("observed share"), (x, y) => {
    const at = ({ p, share }) => ({ cx: x(log10(p)), cy: y(log10(share)) });
    const tip = ({ p, share }) => svg("title", {}, `${Number(share.toPrecision(3))} of the pairs have p < ${p}`);
    return [
      svg("line", { class: "chance", x1: x(0), y1: y(0), x2: x(-decades), y2: y(-decades) }),
      svg("polyline", { class: "curve", points: tails.flatMap((tail) => Object.values(at(tail))).join(" ") }),
      ...tails.map((tail) => svg("circle", { ...at(tail), r: 3.5 }, tip(tail))),
    ];
  });
}

function calibrationPanel(calibration) {
  const tails = objectsOf(calibration.tails)
    .map(({ p, share }) => ({ p: numberOf(p), share: numberOf(share) }))
    .filter(({ p, share }) => p > 0 && share > 0);
  const groups = calibration["by-guide"] ? "control guides" : "random groups of controls";
  return html(
    "div",
    {},
    html("h3", {}, "Calibration on controls"),
    note(
      `${rounded(numberOf(calibration.groups))} ${groups} were tested as if they targeted a gene. `,
      "Each point is the share of their pairs under a p-value, before any correction. ",
      "Points above the dashed line mean too many small p-values, and a share of 0 has no point.",
    ),
    tails.length > 0 ? calibrationChart(tails) : null,
  );
}

function guidePanel(guides) {
  return html(
    "div",
    { id: "guides" },
    html("h3", {}, "Guides"),
    note(
      "Efficiency is the share of a guide's cells that respond. Own effect is the log2 fold change of its gene in all of them, ",
      "and Effects counts the gene's targets at fdr 0.1. A dash is unknown.",
    ),
    searchedTable(GUIDE_COLUMNS, guides, ["guide", "gene", "status"], "Search for a guide, gene or status", "No guide matches"),
  );
}

function showScreen(section, screen) {
  const cell = (value, kind) => (kind === "number" ? numberOf(value) : (value?.toString() ?? null));
  const guides = objectsOf(screen.guides).map((guide) => Object.fromEntries(GUIDE_COLUMNS.map(({ key, kind }) => [key, cell(guide[key], kind)])));
  const known = [
    ["Samples", numberOf(screen.samples)],
    ["Controls", numberOf(screen.controls)],
    ["Guides", guides.length],
    ["Guides used", guides.filter(({ status }) => status === "used").length],
    ["Inflation", numberOf(screen.calibration?.inflation)],
  ].filter(([, value]) => value !== null);
  fill(section, {}, [
    verdict(screen.calibration),
    html("dl", { class: "figures" }, figures(known)),
    screen.covariates ? note(`Adjusted for ${screen.covariates}.`) : null,
    html("div", { class: "panels" }, screen.calibration ? calibrationPanel(screen.calibration) : null, guides.length > 0 ? guidePanel(guides) : null),
  ]);
}
