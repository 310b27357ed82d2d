// Where a line from the middle of a box towards a point leaves the box, and a little more.
function leave(box, towards) {
  const [dx, dy] = [towards.x - box.x, towards.y - box.y];
  const share = Math.min((box.width / 2 + 2) / Math.abs(dx), (box.height / 2 + 2) / Math.abs(dy), 1);
  return { x: box.x + dx * share, y: box.y + dy * share };
}

// An arrowhead activates, a bar represses, and an open tip gives only the direction.
const TIPS = { positive: "M0 0L-10 4.5V-4.5Z", negative: "M-1 -6.5V6.5", unknown: "M-7 -4L0 0L-7 4" };

function arrow(from, bend, to, kind, width, absent) {
  const angle = Math.atan2(to.y - bend.y, to.x - bend.x);
  const short = kind === "positive" ? 8 : 1;
  const end = `${to.x - short * Math.cos(angle)} ${to.y - short * Math.sin(angle)}`;
  return svg(
    "g",
    { class: `edge ${kind}${absent ? " absent" : ""}` },
    svg("path", { class: "shaft", "stroke-width": width, d: `M${from.x} ${from.y}Q${bend.x} ${bend.y} ${end}` }),
    svg("path", {
      class: kind === "positive" ? "arrow" : "tip",
      "stroke-width": kind === "negative" ? 2.5 : 1.5,
      d: TIPS[kind],
      transform: `translate(${to.x} ${to.y}) rotate(${(angle * 180) / Math.PI})`,
    }),
  );
}

// Every edge bends to its own left, which keeps the two directions of a pair apart.
function drawEdge(edge, boxes, highest) {
  const [a, b] = [boxes[edge.from], boxes[edge.to]];
  const bend = { x: (a.x + b.x) / 2 + (b.y - a.y) * 0.14, y: (a.y + b.y) / 2 - (b.x - a.x) * 0.14 };
  const { kind, text } = SIGNS[edge.sign];
  const drawn = arrow(leave(a, bend), bend, leave(b, bend), kind, 0.8 + 1.4 * (edge.score / highest), edge.gold === false);
  drawn.append(svg("title", {}, `${edge.regulator} \u2192 ${edge.target}: ${rounded(edge.score)}, ${text}`));
  return drawn;
}

function drawGene({ x, y, width, height }, name, regulates) {
  return svg(
    "g",
    { class: regulates ? "node regulator" : "node" },
    svg("title", {}, name),
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: regulates ? 3 : height / 2 }),
    svg("text", { x, y }, name),
  );
}

// Text can be measured only once it is on the page.
function fitLabel(label, width) {
  const letters = [...label.textContent];
  if (label.getComputedTextLength() > width * 1.25) {
    letters.length = Math.floor((letters.length * width) / label.getComputedTextLength());
    label.textContent = `${letters.join("")}\u2026`;
  }
  if (label.getComputedTextLength() > width) fill(label, { textLength: width, lengthAdjust: "spacingAndGlyphs" }, []);
}

function legend(hasGold) {
  const key = (picture, text) => html("span", {}, svg("svg", { width: 34, height: 16 }, picture), text);
  const line = (kind, absent) => arrow({ x: 0, y: 8 }, { x: 16, y: 8 }, { x: 32, y: 8 }, kind, 1.8, absent);
  const box = (regulates) => drawGene({ x: 17, y: 8, width: 30, height: 14 }, "", regulates);
  return html(
    "div",
    { class: "legend" },
    key(line("positive"), "activates"),
    key(line("negative"), "represses"),
    key(line("unknown"), "sign unknown"),
    key(box(true), "regulates a gene here"),
    hasGold ? key(line("unknown", true), "dashed: not in the gold standard; solid: true") : null,
  );
}

function drawNetwork(section, places, genes, edges, onChoose) {
  const boxes = places.map(([x, y, width, height]) => ({ x, y, width, height }));
  const span = (middle, size) => {
    const low = Math.min(...boxes.map((box) => box[middle] - box[size] / 2)) - 14;
    return [low, Math.max(...boxes.map((box) => box[middle] + box[size] / 2)) + 14 - low];
  };
  const [[left, width], [top, height]] = [span("x", "width"), span("y", "height")];
  const regulators = new Set(edges.map((edge) => edge.from));
  const lines = edges.map((edge) => drawEdge(edge, boxes, edges[0].score));
  const nodes = boxes.map((box, gene) => drawGene(box, genes[gene], regulators.has(gene)));
  const picture = svg(
    "svg",
    { class: "network", viewBox: `${left} ${top} ${width} ${height}`, role: "img", "aria-label": "The strongest edges" },
    lines,
    nodes,
  );
  picture.style.cssText = `--full-width: ${width}px; max-width: ${1.2 * width}px`;
  const frame = html("div", { class: "scroll" }, picture);
  const enlarge = html("input", { type: "checkbox" });
  enlarge.addEventListener("change", () => {
    frame.classList.toggle("enlarged", enlarge.checked);
    frame.scrollTo((frame.scrollWidth - frame.clientWidth) / 2, (frame.scrollHeight - frame.clientHeight) / 2);
  });
  const keys = legend(edges[0].gold !== null);
  keys.append(html("label", { class: "hint" }, enlarge, " full size"));
  keys.append(saveButton(picture));
  section.append(frame, keys);

  const spotlight = (gene) => {
    const lit = (edge) => gene === null || edge.from === gene || edge.to === gene;
    const near = new Set(edges.filter(lit).flatMap((edge) => [edge.from, edge.to]));
    lines.forEach((line, i) => line.classList.toggle("faded", !lit(edges[i])));
    nodes.forEach((node, i) => node.classList.toggle("faded", !near.has(i)));
  };
  nodes.forEach((node, gene) => {
    fitLabel(node.lastChild, boxes[gene].width - 8);
    node.addEventListener("pointerenter", () => spotlight(gene));
    node.addEventListener("pointerleave", () => spotlight(null));
    node.addEventListener("click", () => onChoose(genes[gene]));
  });
}

