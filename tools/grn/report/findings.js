// Puts together the sections on regulons and their activity.
const [FIRST_DIGIT, BASE] = ["?".charCodeAt(0), 64];

const stepOf = ([low, high, text], count) => (high - low) / (BASE ** (text.length / count) - 2);

// The inverse of quantised() in samples.c.
function decoded(coded, count) {
  const [low, , text] = coded;
  const [digits, step] = [text.length / count, stepOf(coded, count)];
  const values = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    let level = 0;
    for (let digit = 0; digit < digits; digit++) level = level * BASE + text.charCodeAt(i * digits + digit) - FIRST_DIGIT;
    values[i] = level === 0 ? NaN : low + (level - 1) * step;
  }
  return values;
}

function describedActivity(coded, count) {
  const values = decoded(coded, count);
  const known = values.filter(Number.isFinite);
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
  const spread = Math.sqrt(known.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (known.length - 1));
  return { values, mean, spread, step: stepOf(coded, count) };
}

const nounOf = (found) => (found.cells ? "cell" : "sample");

function findingsHeadline(found) {
  const dropped = found.given > found.scored ? ` Another ${whole(found.given - found.scored)} had too few measured targets.` : "";
  const shown = found.scored > found.regulons.length ? ` This page has ${whole(found.regulons.length)} of them.` : "";
  return (
    `The activity of ${counted(found.scored, "regulon")}, each a regulator with its targets, was scored in ` +
    `${counted(found.samples, nounOf(found))}.${shown}${dropped}`
  );
}

const findingsFigures = (found) => [
  [found.cells ? "Cells" : "Samples", found.samples],
  ...found.groupings.map(({ column, count }) => [`Groups of ${clipped(column)}`, count]),
  ["Regulons", found.scored],
];

// The page opens on the group that accounts for the most of some regulator's variance.
function clearestGroup(groups) {
  const weight = ({ size, scaled }) => size * Math.min(DEEPEST_Z, Math.max(0, ...scaled)) ** 2;
  return groups.reduce((best, group) => (weight(group) > weight(best) ? group : best));
}

// What the panels share: the findings, and ways to read them and to move to a regulon.
function makeStudy(found, choose) {
  const activities = [];
  const places = new Map(found.regulons.map(({ name }, regulon) => [name, regulon]));
  const method = { ulm: "ULM score", mlm: "MLM score", aucell: "AUCell", viper: "VIPER score" }[found.method] ?? found.method;
  const study = {
    ...found,
    noun: nounOf(found),
    measure: `Activity (${method})`,
    activity: (regulon) => (activities[regulon] ??= describedActivity(found.activities[regulon], found.drawn)),
    choose,
    chooserOf: (name) => (places.has(name) ? () => choose(places.get(name)) : null),
    link: (name) => (places.has(name) ? chosenBy(html("a", { href: "#regulon" }, name), study.chooserOf(name)) : name),
  };
  const spreadOf = (regulon) => study.activity(regulon).spread || 0;
  const [first] = found.groupings;
  if (!first) study.byVariance = range(found.regulons.length).sort((a, b) => spreadOf(b) - spreadOf(a));
  study.focus = first && clearestGroup(first.groups);
  study.chosen = first ? (topRegulons(study.focus, 1)[0] ?? 0) : study.byVariance[0];
  study.points = mapPoints(study);
  return study;
}

function showFindings(found, cut) {
  let showRegulon;
  const study = makeStudy(found, (regulon) => {
    showRegulon(regulon);
    byId("regulon").scrollIntoView();
  });
  const refill = (id, parts) => {
    byId(id).replaceChildren(byId(id).firstElementChild);
    fill(byId(id), {}, parts);
  };
  const groupBy = (choice) => {
    const grouping = found.groupings[choice];
    const { parts, show } = regulonPanel(study, grouping);
    showRegulon = show;
    refill("heat", heatPanel(study, grouping));
    refill("regulon", parts);
    if (grouping) refill("top", groupCards(study, grouping));
    else byId("top").remove();
  };
  groupBy(0);
  if (found.groupings.length > 1) {
    const choices = chooser("Grouping", found.groupings.map(({ column }) => column), 0, groupBy);
    byId("summary").append(html("label", { class: "controls hint" }, `Group the ${study.noun}s by`, choices));
  }
  showContrast(byId("differences"), study, found.regulators, {
    noun: "regulator",
    effect: `Difference in a${study.measure.slice(1)}`,
    meaning: "An effect above 0 means that the regulator is more active in the first group than in the second.",
  }, cut);
  showContrast(byId("rewiring"), study, found.edges, {
    noun: "edge",
    effect: "Difference in co-expression",
    meaning: "An effect above 0 means that the target rises with its regulator more in the first group than in the second.",
  }, cut);
}

