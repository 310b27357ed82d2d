const PAGE_ROWS = 15;
const HUB_ROWS = 10;
const OPEN_ROWS = 20;

const nameOrder = new Intl.Collator("en", { numeric: true }).compare;

const COLUMNS = [
  { key: "rank", title: "Rank", kind: "number", show: whole },
  { key: "regulator", title: "Regulator", kind: "gene", order: nameOrder },
  { key: "target", title: "Target", kind: "gene", order: nameOrder },
  { key: "score", title: "Score", kind: "number", show: rounded, first: -1 },
  { key: "sign", title: "Sign", first: -1, show: (sign) => html("span", { class: SIGNS[sign].kind }, SIGNS[sign].text) },
  { key: "fdr", title: "FDR", kind: "number", show: probability },
  { key: "gold", title: "Gold", first: -1, show: (gold) => (gold ? "\u2713 true" : "") },
];

const knownColumns = (columns, rows) => columns.filter(({ key }) => rows.some((row) => row[key] !== null));
const searchBox = (purpose) => html("input", { type: "search", placeholder: purpose, "aria-label": purpose });

function tableRows(columns, rows) {
  const cells = (row) => columns.map(({ key, kind = "", show = String }) => html("td", { class: kind }, row[key] === null ? "\u2013" : show(row[key])));
  return rows.map((row) => html("tr", {}, cells(row)));
}

function plainTable(columns, rows) {
  const heads = columns.map(({ title, kind = "" }) => html("th", { class: kind, scope: "col" }, title));
  return html("div", { class: "scroll" }, html("table", {}, html("thead", {}, html("tr", {}, heads)), html("tbody", {}, tableRows(columns, rows))));
}

// A sortable table that makes only one page of rows. `filter` shows those that `choose` returns.
// A null is a dash, and sorts last either way.
function pagedTable(columns, rows, choose, noMatch, pageRows = PAGE_ROWS) {
  const [previous, next] = ["Previous", "Next"].map((text) => html("button", {}, text));
  const heads = columns.map(({ title, kind = "" }) => html("th", { class: kind, scope: "col" }, html("button", {}, title)));
  const [body, status] = [html("tbody"), html("output")];
  let [sortedBy, direction, sorted, found, start] = [null, 1, rows, rows, 0];

  const turnTo = (first) => {
    start = first;
    const page = found.slice(start, start + pageRows);
    body.replaceChildren(...tableRows(columns, page));
    status.value = page.length ? `${whole(start + 1)} to ${whole(start + page.length)} of ${whole(found.length)}` : noMatch;
    previous.disabled = start === 0;
    next.disabled = start + pageRows >= found.length;
  };
  const filter = () => {
    found = choose(sorted);
    turnTo(0);
  };
  const sortBy = (column) => {
    const { key, first = 1, order = (a, b) => a - b } = column;
    direction = column === sortedBy ? -direction : first;
    sortedBy = column;
    const compare = (a, b) => (a === null || b === null ? (a === null) - (b === null) : direction * order(a, b));
    sorted = [...rows].sort((a, b) => compare(a[key], b[key]));
    heads.forEach((head) => head.removeAttribute("aria-sort"));
    heads[columns.indexOf(column)].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    filter();
  };

  heads.forEach((head, i) => head.addEventListener("click", () => sortBy(columns[i])));
  previous.addEventListener("click", () => turnTo(start - pageRows));
  next.addEventListener("click", () => turnTo(start + pageRows));
  sortBy(columns[0]);
  const parts = [
    html("div", { class: "scroll" }, html("table", {}, html("thead", {}, html("tr", {}, heads)), body)),
    html("div", { class: "controls" }, status, previous, next),
  ];
  return { parts, filter };
}

// The same under a box that searches the text of these keys.
function searchedTable(columns, rows, keys, purpose, noMatch, pageRows) {
  const search = searchBox(purpose);
  const choose = (sorted) => {
    const wanted = search.value.trim().toLowerCase();
    return sorted.filter((row) => keys.some((key) => row[key]?.toLowerCase().includes(wanted)));
  };
  const { parts, filter } = pagedTable(columns, rows, choose, noMatch, pageRows);
  search.addEventListener("input", filter);
  return [html("div", { class: "controls" }, search), ...parts];
}

// Returns a function that shows one gene's edges.
function edgeTable(section, edges) {
  const columns = knownColumns(COLUMNS, edges);
  const search = searchBox("Search for a gene");
  const place = html(
    "select",
    { "aria-label": "Where to search" },
    html("option", { value: "regulator target" }, "as either"),
    html("option", { value: "regulator" }, "as regulator"),
    html("option", { value: "target" }, "as target"),
  );
  const exact = html("input", { type: "checkbox" });
  const choose = (sorted) => {
    const wanted = search.value.trim().toLowerCase();
    const keys = place.value.split(" ");
    const matches = (name) => (exact.checked ? name.trim() === wanted : name.includes(wanted));
    return wanted ? sorted.filter((edge) => keys.some((key) => matches(edge[key].toLowerCase()))) : sorted;
  };
  const { parts, filter } = pagedTable(columns, edges, choose, "No edge matches");

  search.addEventListener("input", filter);
  for (const control of [place, exact]) control.addEventListener("change", filter);
  section.append(html("div", { class: "controls" }, search, place, html("label", { class: "hint" }, exact, " whole name")), ...parts);
  return (gene, key = "regulator target") => {
    [search.value, place.value, exact.checked] = [gene, key, true];
    filter();
    section.scrollIntoView();
  };
}

function hubTable(title, edges, key, onChoose) {
  const degrees = new Map();
  for (const edge of edges) degrees.set(edge[key], (degrees.get(edge[key]) ?? 0) + 1);
  const hubs = [...degrees].sort((a, b) => b[1] - a[1]).slice(0, HUB_ROWS);
  const rows = hubs.map(([gene, degree]) => {
    const link = html("a", { href: "#edges" }, gene);
    link.addEventListener("click", () => onChoose(gene, key));
    return html(
      "tr",
      {},
      html("td", { class: "gene" }, link),
      html("td", { class: "number" }, whole(degree)),
      html("td", {}, html("div", { class: "bar", style: `width: ${(100 * degree) / hubs[0][1]}%` })),
    );
  });
  return html("div", {}, html("h3", {}, title), html("table", {}, rows));
}

const isNested = (value) => value !== null && typeof value === "object";

function jsonRows(value) {
  const cell = (item) => html("td", {}, jsonTable(item));
  if (!Array.isArray(value))
    return Object.entries(value).map(([key, item]) => html("tr", {}, html("th", { scope: "row" }, key), cell(item)));
  const shape = (item) => (isNested(item) && !Array.isArray(item) ? JSON.stringify(Object.keys(item)) : null);
  const isFlat = (item) => !Object.values(item).some(isNested);
  if (shape(value[0]) === null || value.some((item) => shape(item) !== shape(value[0]) || !isFlat(item)))
    return value.map((item) => html("tr", {}, cell(item)));
  return [
    html("tr", {}, Object.keys(value[0]).map((key) => html("th", { scope: "col" }, key))),
    ...value.map((item) => html("tr", {}, Object.values(item).map(cell))),
  ];
}

// Any JSON, as tables within tables. A long one, such as a status for each gene, is made on demand.
function jsonTable(value, open = false) {
  if (!isNested(value)) return String(value);
  const count = Object.keys(value).length;
  if (count === 0) return "none";
  if (open || count <= OPEN_ROWS) return html("table", {}, jsonRows(value));
  const details = html("details", {}, html("summary", {}, `${whole(count)} entries`));
  details.addEventListener("toggle", () => details.append(jsonTable(value, true)), { once: true });
  return details;
}

