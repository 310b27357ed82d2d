const MEASURES = {
  aupr: "AUPR",
  auroc: "AUROC",
  aumcc: "Area under MCC",
  best_mcc: "Best MCC",
  random_aupr: "AUPR by chance",
  mcc: "MCC",
  f1: "F1",
};

const report = JSON.parse(byId("report").textContent);
const { summary, passing, findings, accuracy, drawing } = report;
const trueEdges = new Set(accuracy?.true_edges);
const edges = report.edges.map(([from, to, score, sign, fdr = null], i) => ({
  rank: i + 1,
  from,
  to,
  regulator: report.genes[from],
  target: report.genes[to],
  score,
  sign,
  fdr,
  gold: accuracy ? trueEdges.has(i) : null,
}));

// With more regulators than this for each target, an uncut list is a ranking of candidates.
const MOST_BELIEVED_REGULATORS = 20;
const isRanking = !passing && summary.edges > MOST_BELIEVED_REGULATORS * summary.targets;

function edgesHeadline() {
  if (passing)
    return `${counted(passing.edges, "edge")} ${passing.edges === 1 ? "passes" : "pass"} a false discovery rate (FDR) of ${report.cut}, of ${whole(summary.edges)} that were ranked.`;
  return isRanking
    ? `The network ranks ${whole(summary.edges)} pairs of genes. It gives no false discovery rate, so it does not say how many are real edges.`
    : `The network lists ${counted(summary.edges, "edge")}. It gives no false discovery rate, so none is cut.`;
}

function showSummary() {
  const kind = findings ? "Regulators and their activity" : "Gene regulatory network";
  const counts = passing ?? summary;
  const edgeCount = [passing ? `Edges at FDR ${report.cut}` : isRanking ? "Pairs ranked" : "Edges", counts.edges];
  document.title = `${report.name}: ${kind.toLowerCase()}`;
  byId("kind").textContent = kind;
  byId("name").append(report.name);
  byId("version").append(`Made by grn, libgrn ${report.version}.`);
  const numbers = findings
    ? [...findingsFigures(findings), edgeCount]
    : [["Regulators", counts.regulators], ["Targets", counts.targets], edgeCount];
  if (!isRanking) numbers.push(["Activating", counts.positive], ["Repressing", counts.negative], ["Sign unknown", counts.edges - counts.positive - counts.negative]);
  byId("summary").append(html("p", { class: "headline" }, findings ? `${findingsHeadline(findings)} ` : null, edgesHeadline()), html("dl", { class: "figures" }, figures(numbers)));
}

function showEdges(section) {
  const all = edges.length === summary.edges;
  section.append(
    note(
      all
        ? "Every pair that scores above 0."
        : `Only the best ${whole(edges.length)} of ${whole(summary.edges)} edges are in this page. The network's file has them all.`,
    ),
  );
  return edgeTable(section, edges);
}

function showDrawing(section, onChoose) {
  if (drawing.problem) {
    section.append(notice(`There is no drawing, because ${drawing.problem}.`));
    return;
  }
  const drawn = edges.slice(0, drawing.edges);
  const hits = accuracy ? `, with ${whole(drawn.filter((edge) => edge.gold).length)} in the gold standard` : "";
  section.append(
    note(
      `The best ${counted(drawn.length, "edge")}${hits}. Wider lines score higher. `,
      html("span", { class: "hint" }, "Choose a gene to list its edges."),
    ),
  );
  drawNetwork(section, drawing.boxes, report.genes, drawn, onChoose);
}

// Most methods score nearly every pair above 0, so only the best edges can tell a hub.
function showHubs(section, onChoose) {
  const usual = Math.min(edges.length, passing?.edges || Math.max(drawing.edges, summary.targets));
  const sizes = [...new Set([usual, 100, 1000, 10000, edges.length])].filter((size) => size <= edges.length);
  const among = html(
    "select",
    { "aria-label": "Edges to count" },
    sizes.sort((a, b) => a - b).map((size) => html("option", { value: size }, counted(size, "edge"))),
  );
  const [printed, tables] = [html("span", { class: "printed" }), html("div", { class: "columns" })];
  const count = () => {
    const best = edges.slice(0, Number(among.value));
    printed.textContent = counted(best.length, "edge");
    tables.replaceChildren(
      hubTable("Most targets", best, "regulator", onChoose),
      hubTable("Most regulators", best, "target", onChoose),
    );
  };
  among.value = usual;
  among.addEventListener("change", count);
  count();
  section.append(note("Among the best ", among, printed), tables);
}

function showScores(section) {
  section.append(
    note(`Of all ${counted(summary.edges, passing ? "ranked edge" : "edge")}.`),
    html("dl", { class: "figures" }, figures([["Highest", summary.highest], ["Median", summary.median], ["Lowest", summary.lowest]])),
    histogram(report.histogram, summary.highest),
  );
}

function showAccuracy(section) {
  const title = (name) => MEASURES[name] ?? name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
  section.append(
    note(`Scored with ${report.scoring}. A grey dashed line is a random ranking, and a dotted one crosses tied pairs.`),
    html("dl", { class: "figures" }, figures(Object.entries(accuracy.measures).map(([name, value]) => [title(name), value]))),
    html("div", { class: "columns" }, accuracyCurves(accuracy)),
  );
}

function showProvenance(section) {
  section.append(
    report.provenance
      ? html("div", { class: "scroll" }, jsonTable(report.provenance, true))
      : note("None was given. Pass the file that grn infer --provenance writes to grn report --provenance."),
  );
}

showSummary();
if (findings) showFindings(findings, report.cut);
else for (const section of document.querySelectorAll(".finding")) section.remove();
showPrior(byId("prior"), objectsOf(report.provenance?.known));
if (edges.length > 0) {
  const showGene = showEdges(byId("edges"));
  showDrawing(byId("drawing"), showGene);
  showHubs(byId("hubs"), showGene);
  showScores(byId("scores"));
} else {
  for (const id of ["drawing", "hubs", "scores"]) byId(id).remove();
  byId("edges").classList.remove("wide");
  byId("edges").append(notice("This network has no edges: no pair scores above 0."));
}
if (accuracy) showAccuracy(byId("accuracy"));
else byId("accuracy").remove();
if (isNested(report.provenance?.screen)) {
  showScreen(byId("screen"), report.provenance.screen);
  delete report.provenance.screen.guides; // their table has shown them
} else byId("screen").remove();
showProvenance(byId("provenance"));
for (const section of document.querySelectorAll("section"))
  byId("contents").append(html("a", { href: `#${section.id}` }, section.firstElementChild.textContent));
