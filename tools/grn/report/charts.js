const PLOT = { width: 330, height: 250, left: 52, right: 316, top: 10, bottom: 208 };

// An axis is a title, its ends, and the values to mark. `draw` gets the two scales.
function chart(title, across, up, draw) {
  const x = scale(across, PLOT.left, PLOT.right);
  const y = scale(up, PLOT.bottom, PLOT.top);
  const name = (axis, value) => (axis.name ? axis.name(value) : String(Number(value.toPrecision(3))));
  const plot = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": title },
    up.ticks.flatMap((value) => [
      svg("line", { class: "grid", x1: PLOT.left, x2: PLOT.right, y1: y(value), y2: y(value) }),
      label(name(up, value), "end", { x: PLOT.left - 6, y: y(value) + 4 }),
    ]),
    across.ticks.map((value) => label(name(across, value), "middle", { x: x(value), y: PLOT.bottom + 17 })),
    label(across.title, "middle", { x: (PLOT.left + PLOT.right) / 2, y: PLOT.height - 5 }),
    label(up.title, "middle", { transform: `translate(11 ${(PLOT.top + PLOT.bottom) / 2}) rotate(-90)` }),
    draw(x, y),
  );
  return savable(plot);
}

function linearAxis(title, low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = [1, 2, 5, 10].map((times) => times * power).find((size) => (high - low) / size <= 5.01);
  const steps = [0, 1, 2, 3, 4, 5].map((i) => (Math.ceil(low / step) + i) * step);
  return { title, low, high, ticks: steps.filter((value) => value <= high + step / 1e6) };
}

// Counts are on a log scale, or the few strong edges would not show beside the many weak ones.
function histogram(bins, highest) {
  const decades = Math.max(1, Math.ceil(Math.log10(Math.max(...bins))));
  const up = {
    title: "edges (log scale)",
    low: -0.3,
    high: decades,
    ticks: Array.from({ length: decades + 1 }, (_, power) => power),
    name: (power) => (10 ** power).toLocaleString("en-US", { notation: "compact" }),
  };
  const start = (bin) => (bin / bins.length) * highest;
  return chart("Distribution of scores", linearAxis("score", 0, highest), up, (x, y) =>
    bins.map((count, bin) => {
      if (count === 0) return null;
      const top = y(Math.log10(count));
      const width = x(start(1)) - x(0) - 1;
      const tip = `${counted(count, "edge")} from ${rounded(start(bin))} to ${rounded(start(bin + 1))}`;
      return svg("rect", { x: x(start(bin)), y: top, width, height: PLOT.bottom - top }, svg("title", {}, tip));
    }),
  );
}

// Only a block of tied pairs makes a long step, and nothing was measured along it.
const TIED_STEP = 0.05;

// `chance` is a random ranking's height at each end.
function curve(title, [acrossTitle, xs], [upTitle, ys], chance) {
  const low = Math.floor(ys.reduce((least, value) => Math.min(least, value), 0) * 5) / 5;
  const plot = chart(title, linearAxis(acrossTitle, 0, 1), linearAxis(upTitle, low, 1), (x, y) => {
    const point = (i) => `${x(xs[i]).toFixed(1)} ${y(ys[i]).toFixed(1)}`;
    let measured = `M${point(0)}`;
    let tied = "";
    for (let i = 1; i < xs.length; i++) {
      const long = xs[i] - xs[i - 1] > TIED_STEP && ys[i] !== ys[i - 1];
      measured += `${long ? "M" : "L"}${point(i)}`;
      if (long) tied += `M${point(i - 1)}L${point(i)}`;
    }
    return [
      svg("line", { class: "chance", x1: x(0), y1: y(chance[0]), x2: x(1), y2: y(chance[1]) }),
      svg("path", { class: "curve", d: measured }),
      svg("path", { class: "curve tied", d: tied }),
    ];
  });
  return html("div", {}, html("h3", {}, title), plot);
}

function accuracyCurves({ curves, measures }) {
  const recall = [0, ...curves.recall];
  const chance = measures.random_aupr;
  return [
    curve("Precision-recall", ["recall", recall], ["precision", [curves.precision[0], ...curves.precision]], [chance, chance]),
    curve("ROC", ["false positive rate", [0, ...curves.false_positive_rate]], ["recall", recall], [0, 1]),
    curve("MCC-recall", ["recall", recall], ["MCC", [0, ...curves.mcc]], [0, 0]),
  ];
}

