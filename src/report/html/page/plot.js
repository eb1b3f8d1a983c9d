// Time against the size of the input, on log-log axes.

import { clamp, fill, grouped, html, svg } from "./dom.js";

const MARGIN = { left: 56, right: 18, top: 14, bottom: 44 };
/** Curves differ in the shape of their points as well as in colour. */
const SHAPES = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "M-4-4h8v8h-8z",
  "M0-5l5 9h-10z",
  "M0-5l5 5-5 5-5-5z",
  "M0 5l5-9h-10z",
];
const COLOURS = 6;
const LARGEST_SIZE = 1e18;
/** In pixels: the room that a label needs across, in short and in full, and up. */
const LABEL_ROOM = { short: 44, full: 90, height: 16 };

/** @typedef {{x(size: number): number, y(ms: number): number, slowest: number}} Scales */

/** @param {number} index */
function curveClass(index) {
  return `curve colour-${index % COLOURS}`;
}

/**
 * The least and the most of both axes.
 * @param {Bench} bench
 */
function plotRange({ curves, crossings, decades }) {
  const marks = curves.flatMap((curve) => curve.marks);
  const sizes = [
    ...[...marks, ...crossings].map(({ at }) => at[0]),
    ...curves.flatMap((curve) => curve.projected.map(([size]) => size)),
  ];
  const times = [
    ...marks.flatMap((mark) => [mark.low, mark.high]),
    ...curves.flatMap((curve) => curve.limit?.[0] ?? []),
  ];
  const [shortest, longest] = [decades[0][0], decades[decades.length - 1][0]];
  const fewest = clamp(Math.min(...sizes), 1, LARGEST_SIZE);
  const quickest = clamp(Math.min(...times), shortest, longest);
  return {
    fewest: fewest / 1.25,
    most: clamp(Math.max(...sizes), fewest * 2, LARGEST_SIZE * 2) * 1.4,
    quickest: quickest / 1.6,
    slowest: clamp(Math.max(...times), quickest * 10, longest * 10) * 2.2,
  };
}

/**
 * @param {[number, number]} domain
 * @param {[number, number]} pixels
 * @returns {(value: number) => number}
 */
function logScale([least, most], [from, to]) {
  return (value) =>
    from + ((to - from) * Math.log(clamp(value, least, most) / least)) / Math.log(most / least);
}

/**
 * A line that ends where it leaves the top of the plot.
 * @param {Scales} scales
 * @param {Point[]} points
 */
function linePoints({ x, y, slowest }, points) {
  const beyond = points.findIndex(([, ms]) => ms > slowest);
  const inside = beyond < 0 ? points : points.slice(0, beyond);
  if (beyond > 0) {
    const [from, to] = [points[beyond - 1], points[beyond]];
    const share = Math.log(slowest / from[1]) / Math.log(to[1] / from[1]);
    inside.push([from[0] * (to[0] / from[0]) ** share, slowest]);
  }
  return inside.map(([size, ms]) => `${x(size).toFixed(1)},${y(ms).toFixed(1)}`).join(" ");
}

/**
 * @param {Scales} scales
 * @param {Curve} curve
 * @param {number} index
 */
function drawCurve(scales, { name, marks, measured, projected }, index) {
  const { x, y } = scales;
  const drawn = marks.map((mark) => {
    const [across, low, high] = [x(mark.at[0]), y(mark.low), y(mark.high)];
    const whiskers = `M${across} ${low}V${high}M${across - 4} ${low}h8M${across - 4} ${high}h8`;
    const transform = `translate(${across} ${y(mark.at[1])})`;
    return svg(
      "g",
      {},
      svg("title", {}, `${name}, ${mark.text}`),
      svg("path", { class: "interval", d: whiskers }),
      svg("path", { class: "point", d: SHAPES[index % SHAPES.length], transform }),
    );
  });
  return svg(
    "g",
    { class: curveClass(index) },
    svg("polyline", { points: linePoints(scales, measured) }),
    projected.length > 1 &&
      svg("polyline", { class: "projected", points: linePoints(scales, projected) }),
    ...drawn,
  );
}

/**
 * @param {Scales} scales
 * @param {Bench["crossings"][number]} crossing
 * @param {number} index
 */
function drawCrossing({ x, y }, { at: [size, ms], projected, text }, index) {
  const kind = projected ? "crossing projected" : "crossing";
  return svg(
    "g",
    { class: kind, transform: `translate(${x(size)} ${y(ms)})` },
    svg("title", {}, text),
    svg("circle", { r: 8.5 }),
    svg("text", { dy: "0.35em" }, String(index + 1)),
  );
}

/**
 * @param {Bench} bench
 * @param {number} width
 */
function drawPlot(bench, width) {
  const height = clamp(width * 0.55, 300, 440);
  const [left, right] = [MARGIN.left, width - MARGIN.right];
  const [top, bottom] = [MARGIN.top, height - MARGIN.bottom];
  const { fewest, most, quickest, slowest } = plotRange(bench);
  const x = logScale([fewest, most], [left, right]);
  const y = logScale([quickest, slowest], [bottom, top]);
  const scales = { x, y, slowest };

  const axes = svg("g", { class: "axes" });
  for (const [ms, text] of bench.decades.filter(([ms]) => ms >= quickest && ms <= slowest)) {
    axes.append(
      svg("path", { d: `M${left} ${y(ms)}H${right}` }),
      svg("text", { x: left - 8, y: y(ms), dy: "0.35em", "text-anchor": "end" }, text),
    );
  }
  const compact = new Intl.NumberFormat("en-US", { notation: "compact" });
  const decadeWidth = (right - left) / Math.log10(most / fewest);
  const stride = Math.ceil(LABEL_ROOM.short / decadeWidth);
  for (let power = Math.ceil(Math.log10(fewest)); 10 ** power <= most; power++) {
    const size = 10 ** power;
    const isRoomy = decadeWidth > LABEL_ROOM.full && size < 1e7;
    const label = isRoomy ? grouped(size) : compact.format(size);
    axes.append(svg("path", { d: `M${x(size)} ${top}V${bottom}` }));
    if (power % stride === 0) axes.append(svg("text", { x: x(size), y: bottom + 18 }, label));
  }
  axes.append(svg("text", { x: (left + right) / 2, y: height - 6 }, `${bench.axis} in one input`));

  const limits = new Map(bench.curves.flatMap(({ limit }) => (limit ? [limit] : [])));
  let labelled = -Infinity;
  const limitLines = [...limits]
    .sort(([first], [second]) => second - first)
    .map(([ms, text]) => {
      // A label goes under its line where another is close above.
      labelled = Math.max(y(ms) - 6, labelled + LABEL_ROOM.height);
      return svg(
        "g",
        { class: "limit" },
        svg("path", { d: `M${left} ${y(ms)}H${right}` }),
        svg("text", { x: left + 6, y: labelled }, `time limit, ${text}`),
      );
    });
  const label = `CPU time against ${bench.axis}; the tables below hold the figures`;
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    axes,
    ...limitLines,
    ...bench.curves.map((curve, index) => drawCurve(scales, curve, index)),
    ...bench.crossings.map((crossing, index) => drawCrossing(scales, crossing, index)),
  );
}

/** @param {Bench} bench */
export function createPlot(bench) {
  const canvas = html("div", { class: "canvas" });
  // Drawn at the true width, so that the labels stay readable on a phone.
  let drawnWidth = 0;
  const redraw = () => {
    if (canvas.clientWidth === drawnWidth) return;
    drawnWidth = canvas.clientWidth;
    fill(canvas, [drawPlot(bench, drawnWidth)]);
  };
  addEventListener("resize", redraw);
  queueMicrotask(redraw);

  const legend = bench.curves.map(({ name }, index) => {
    const swatch = svg(
      "svg",
      { viewBox: "-13 -6 26 12", class: curveClass(index), "aria-hidden": true },
      svg("polyline", { points: "-13,0 13,0" }),
      svg("path", { class: "point", d: SHAPES[index % SHAPES.length] }),
    );
    return html("li", {}, swatch, name);
  });
  const crossings = bench.crossings.map(({ text }) => html("li", {}, text));
  const key = "Median CPU time. Whiskers are 95% intervals; what is dashed is projected.";
  return html(
    "figure",
    { class: "plot" },
    canvas,
    html(
      "figcaption",
      {},
      html("ul", { class: "legend" }, ...legend),
      html("ol", { class: "crossings" }, ...crossings),
      html("p", { class: "dim" }, key),
    ),
  );
}
