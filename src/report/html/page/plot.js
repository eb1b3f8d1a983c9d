// Time against the number of queries, on log-log axes.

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
const SAMPLES_PER_SEGMENT = 16;
/** The axis grows past the measured counts by this factor at most, to show a limit being met. */
const FURTHEST_LIMIT = 1000;
const MOST_QUERIES = 1e12;

/** @typedef {{x(queries: number): number, y(ms: number): number, most: number}} Scales */

/** @param {number} index */
function curveClass(index) {
  return `curve colour-${index % COLOURS}`;
}

/**
 * The least and the most of both axes.
 * @param {Bench} bench
 */
function plotRange({ curves, crossings, decades }) {
  const points = curves.flatMap((curve) => curve.points);
  const counts = points.map((point) => point.queries);
  const measured = Math.max(...counts);
  const limitsMet = curves.map((curve) => curve.limitAt ?? 0);
  const projected = [
    ...crossings.map((crossing) => crossing.queries),
    ...limitsMet.filter((count) => count <= measured * FURTHEST_LIMIT),
  ];
  const times = [
    ...points.flatMap((point) => [point.low, point.high]),
    ...curves.flatMap((curve) => curve.limit?.[0] ?? []),
  ];
  const [shortest, longest] = [decades[0][0], decades[decades.length - 1][0]];
  const fewest = clamp(Math.min(...counts), 1, MOST_QUERIES);
  const quickest = clamp(Math.min(...times), shortest, longest);
  return {
    fewest: fewest / 1.25,
    most: clamp(Math.max(measured, ...projected), fewest * 2, MOST_QUERIES * 2) * 1.4,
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
 * Time is linear in the queries, which bends on these axes. The crossings lie on such lines.
 * @param {Scales} scales
 * @param {{queries: number, ms: number}} from
 * @param {{queries: number, ms: number}} to
 */
function segment({ x, y }, from, to) {
  return Array.from({ length: SAMPLES_PER_SEGMENT + 1 }, (_, sample) => {
    const queries = from.queries * (to.queries / from.queries) ** (sample / SAMPLES_PER_SEGMENT);
    const share = (queries - from.queries) / (to.queries - from.queries);
    return `${x(queries).toFixed(1)},${y(from.ms + (to.ms - from.ms) * share).toFixed(1)}`;
  }).join(" ");
}

/**
 * @param {Scales} scales
 * @param {Curve} curve
 * @param {number} index
 */
function drawCurve(scales, { name, points, perQuery, limit }, index) {
  const { x, y, most } = scales;
  const last = points.at(-1);
  if (!last) return null;
  const measured = points.slice(1).map((point, at) => segment(scales, points[at], point));
  const atLimit = limit && perQuery > 0 ? last.queries + (limit[0] - last.ms) / perQuery : most;
  const queries = Math.min(atLimit, most);
  const end = { queries, ms: last.ms + (queries - last.queries) * perQuery };
  const marks = points.map((point) => {
    const [across, low, high] = [x(point.queries), y(point.low), y(point.high)];
    const whiskers = `M${across} ${low}V${high}M${across - 4} ${low}h8M${across - 4} ${high}h8`;
    const transform = `translate(${across} ${y(point.ms)})`;
    return svg(
      "g",
      {},
      svg("title", {}, `${name}, ${point.text}`),
      svg("path", { class: "interval", d: whiskers }),
      svg("path", { class: "point", d: SHAPES[index % SHAPES.length], transform }),
    );
  });
  return svg(
    "g",
    { class: curveClass(index) },
    svg("polyline", { points: measured.join(" ") }),
    queries > last.queries &&
      svg("polyline", { class: "extrapolated", points: segment(scales, last, end) }),
    ...marks,
  );
}

/**
 * @param {Scales} scales
 * @param {Bench["crossings"][number]} crossing
 * @param {number} index
 */
function drawCrossing({ x, y }, { queries, ms, extrapolated, text }, index) {
  const kind = extrapolated ? "crossing extrapolated" : "crossing";
  return svg(
    "g",
    { class: kind, transform: `translate(${x(queries)} ${y(ms)})` },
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
  const scales = { x, y, most };

  const axes = svg("g", { class: "axes" });
  for (const [ms, text] of bench.decades.filter(([ms]) => ms >= quickest && ms <= slowest)) {
    axes.append(
      svg("path", { d: `M${left} ${y(ms)}H${right}` }),
      svg("text", { x: left - 8, y: y(ms), dy: "0.35em", "text-anchor": "end" }, text),
    );
  }
  const compact = new Intl.NumberFormat("en-US", { notation: "compact" });
  for (let count = 10 ** Math.ceil(Math.log10(fewest)); count <= most; count *= 10) {
    const label = x(count) - x(count / 10) > 80 ? grouped(count) : compact.format(count);
    axes.append(
      svg("path", { d: `M${x(count)} ${top}V${bottom}` }),
      svg("text", { x: x(count), y: bottom + 18 }, label),
    );
  }
  axes.append(svg("text", { x: (left + right) / 2, y: height - 6 }, "queries in one input"));

  const limits = new Map(bench.curves.flatMap(({ limit }) => (limit ? [limit] : [])));
  const limitLines = [...limits].map(([ms, text]) =>
    svg(
      "g",
      { class: "limit" },
      svg("path", { d: `M${left} ${y(ms)}H${right}` }),
      svg("text", { x: left + 6, y: y(ms) - 6 }, `time limit, ${text}`),
    ),
  );
  const label = "CPU time against the number of queries; the tables below hold the figures";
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
  const key = "Median CPU time. Whiskers are 95% intervals; what is dashed is extrapolated.";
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
