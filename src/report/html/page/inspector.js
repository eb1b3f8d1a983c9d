// Shows one run, with all of its evidence.

import { copyable } from "./copy.js";
import { badge, card, fill, html, limitMeter, note, withVisibleSpaces } from "./dom.js";
import { createViewer } from "./replay.js";
import { hasFailed, rerunCommand } from "./runs.js";

const SIGNS = { answer: "−", output: "+", both: "" };

/**
 * @param {string} name
 * @param {import("./dom.js").Child[]} content
 */
function field(name, ...content) {
  return html("div", { class: "field" }, html("dt", {}, name), html("dd", {}, ...content));
}

/** @param {import("./dom.js").Child[]} content */
function listing(...content) {
  return html("pre", {}, ...content);
}

/** @param {string} text */
function remark(text) {
  return html("em", { class: "dim" }, text);
}

/**
 * @param {string} name
 * @param {Excerpt} excerpt
 */
function excerptField(name, { text, extent }) {
  return field(name, text ? listing(text) : remark("empty"), extent && html("small", {}, extent));
}

/** @param {DiffLine} line */
function diffRow({ side, number, spans }) {
  const whole = spans.map(([, text]) => text).join("");
  const pieces = spans.flatMap(([differs, text]) => {
    const bare = text.replace("\n", "");
    if (side === "both") return [bare];
    const visible = withVisibleSpaces(bare);
    return differs && bare ? [html("mark", {}, ...visible)] : visible;
  });
  const lacksBreak = side !== "both" && !/[\n…]$/.test(whole);
  return html(
    "div",
    { class: side },
    html("span", { class: "dim" }, String(number)),
    html("span", {}, SIGNS[side]),
    html("span", {}, ...pieces, lacksBreak && html("em", { class: "dim" }, " (no line break)")),
  );
}

/** @param {DiffLine[]} lines */
function diffField(lines) {
  const key = html(
    "small",
    {},
    html("span", { class: "good" }, `${SIGNS.answer} answer `),
    html("span", { class: "bad" }, `${SIGNS.output} output`),
  );
  return field("diff", html("div", { class: "diff" }, ...lines.map(diffRow)), key);
}

/** @param {Replay} replay */
function outputFields({ output, right }) {
  const [before, fault, after] = output ?? ["", "", ""];
  const printed = listing(
    ...withVisibleSpaces(before),
    fault && html("mark", {}, ...withVisibleSpaces(fault)),
    ...withVisibleSpaces(after),
  );
  return [
    field("output", printed.textContent ? printed : remark(output ? "empty" : "no answer")),
    right !== null && field("right", right ? listing(right) : remark("an empty line")),
  ];
}

/**
 * @param {string} name
 * @param {Figure | undefined} used
 * @param {Figure | null} limit
 */
function usage(name, used, limit) {
  if (!used) return null;
  const ofLimit = limit && html("span", { class: "dim" }, ` / ${limit[1]}`);
  return field(name, used[1], ofLimit, limitMeter(used, limit));
}

/** @param {Run} run */
function runHeading(run) {
  const { problem, solution, verdict } = run;
  const name = problem.cases[run.caseIndex];
  const isExpected = hasFailed(run) && solution.expected.includes(verdict.text);
  const place = ` on ${problem.id}${name === null ? "" : `, case ${name}`}`;
  const marks = [place, isExpected && "as expected", verdict.mark].filter(Boolean);
  const rest = html("span", { class: "dim" }, marks.join(", "));
  return html("h3", {}, badge(verdict), " ", solution.name, rest);
}

export function createInspector() {
  const body = html("div");
  const element = card("Selected run", body);
  element.classList.add("inspector");
  element.tabIndex = -1;
  /** @type {ReturnType<typeof createViewer> | null} */
  let viewer = null;

  // The keys work the replay until something else takes the focus.
  document.addEventListener("keydown", (event) => {
    if (event.target === document.body || event.target === element) viewer?.press(event);
  });

  /** @param {Run} run */
  function show(run) {
    const { solution, evidence, problem: { puzzle } } = run;
    const { message, hint, crash, input, output } = evidence ?? {};
    const { replay, diff, stderr, transcript } = evidence ?? {};
    viewer = puzzle && replay?.tracks.length ? createViewer(puzzle, replay) : null;
    const warnings = hasFailed(run) ? solution.warnings.join("\n") : "";
    const isCut = hasFailed(run) && (!evidence || evidence.brief);
    const rerun = rerunCommand(run);
    fill(body, [
      runHeading(run),
      message && (message.includes("\n") ? listing(message) : html("p", {}, message)),
      crash && note("Crash", crash, "error"),
      hint && note("Hint", hint),
      isCut && html("p", { class: "dim" }, "The evidence is left out, to keep this page small."),
      viewer?.element,
      html(
        "dl",
        {},
        input && excerptField("input", input),
        ...(replay ? outputFields(replay) : []),
        diff && diffField(diff),
        output && excerptField("output", output),
        transcript &&
          field("talk", listing(transcript), html("small", {}, "> to the solution, < from it")),
        stderr && field("stderr", listing(stderr)),
        warnings && field("warnings", listing(warnings)),
        rerun && field("rerun", copyable(rerun)),
      ),
      html(
        "dl",
        { class: "usage" },
        usage("cpu", run.cpu, solution.timeLimit),
        usage("memory", run.memory, solution.memoryLimit),
        usage("wall", run.wall, null),
      ),
    ]);
    element.scrollTop = 0;
  }

  return { element, show };
}
