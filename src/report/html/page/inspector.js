// Shows one run, with all of its evidence.

import { badge, button, card, fill, html, meter, withVisibleSpaces } from "./dom.js";
import { isDrawable } from "./puzzle.js";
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
function copyable(text) {
  const shown = listing(text);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      copier.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(shown);
    }
  };
  const copier = button({}, copy, "Copy");
  return html("div", { class: "copyable" }, shown, copier);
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
function outputFields({ output: [before, fault, after], right_answer: right }) {
  /** @type {(text: string) => HTMLElement} */
  const remark = (text) => html("em", { class: "dim" }, text);
  const printed = listing(
    ...withVisibleSpaces(before),
    fault && html("mark", {}, ...withVisibleSpaces(fault)),
    ...withVisibleSpaces(after),
  );
  return [
    field("output", printed.textContent ? printed : remark("empty")),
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
  return field(name, used[1], ofLimit, meter(used, limit));
}

/** @param {Run} run */
function runHeading(run) {
  const { problem, solution, verdict } = run;
  const name = problem.cases[run.caseIndex];
  const isExpected = hasFailed(run) && solution.expected.includes(verdict[0]);
  const place = ` on ${problem.id}${name === null ? "" : `, case ${name}`}`;
  const rest = html("span", { class: "dim" }, place, isExpected && ", as expected");
  return html("h3", {}, badge(verdict), " ", solution.name, rest);
}

export function createInspector() {
  const body = html("div");
  const element = card("Selected run", body);
  element.classList.add("inspector");
  element.tabIndex = -1;
  /** @type {ReturnType<typeof createViewer> | null} */
  let viewer = null;

  // The arrows step the replay until something else takes the focus.
  document.addEventListener("keydown", (event) => {
    const isIdle = event.target === document.body && event.key.startsWith("Arrow");
    if (isIdle || event.target === element) viewer?.press(event);
  });

  /** @param {Run} run */
  function show(run) {
    const { solution, evidence, problem: { puzzle } } = run;
    const { message, hint, replay, diff, stderr, transcript } = evidence ?? {};
    const isPlayable = replay && puzzle && run.verdict[0] !== "PE" && isDrawable(puzzle, replay);
    viewer = isPlayable ? createViewer(puzzle, replay) : null;
    const isCut = hasFailed(run) && (!evidence || evidence.brief);
    const rerun = rerunCommand(run);
    fill(body, [
      runHeading(run),
      message && (message.includes("\n") ? listing(message) : html("p", {}, message)),
      hint && html("p", { class: "note" }, html("b", {}, "Hint: "), hint),
      isCut && html("p", { class: "dim" }, "The evidence is left out, to keep this page small."),
      viewer?.element,
      html(
        "dl",
        {},
        ...(replay ? outputFields(replay) : []),
        diff && diffField(diff),
        transcript &&
          field("talk", listing(transcript), html("small", {}, "> to the solution, < from it")),
        stderr && field("stderr", listing(stderr)),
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
