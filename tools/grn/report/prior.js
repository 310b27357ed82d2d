const times = (ratio) => `${ratio.toFixed(1)}\u00d7`;

const PRIOR_COLUMNS = [
  { key: "group", title: "Group", kind: "gene", order: nameOrder },
  { key: "edges", title: "Known edges", kind: "number", show: whole },
  { key: "active", title: "Active here", kind: "number", show: (count) => `about ${whole(Math.round(count))}` },
  { key: "expression", title: "Found again with the data", kind: "number", show: times },
  { key: "structure", title: "By the prior alone", kind: "number", show: times },
  { key: "degrees", title: "By its degrees alone", kind: "number", show: times },
];

// `records` are the provenance's, one for the whole run or for each group.
function showPrior(section, records) {
  if (records.length === 0) return section.remove();
  const rows = records.map((record) => {
    const trusted = !(numberOf(record.trust) < 0.5);
    const ratios = ["expression", "structure", "degrees"].map((key) => [key, numberOf(record.recovery?.[key])]);
    const counts = { edges: numberOf(record.edges), active: trusted ? numberOf(record.active) : null };
    return { group: record.group?.toString() ?? null, trusted, ...counts, ...Object.fromEntries(ratios) };
  });
  const doubted = rows.filter(({ trusted }) => !trusted);
  const where = doubted.some(({ group }) => group !== null) ? ` in ${doubted.map(({ group }) => group).join(", ")}` : "";
  const columns = knownColumns(PRIOR_COLUMNS, rows);
  fill(section, {}, [
    doubted.length > 0 ? notice(`The prior's edges have no more support in these data than decoys have${where}.`) : null,
    note(
      "Each known edge to a gene that varies was hidden in turn, and looked for again. The ratios say how much better than a random ",
      "ranking that went. The data add to the prior where the first ratio is above the second.",
    ),
    columns.length > 0 ? plainTable(columns, rows) : null,
  ]);
}

