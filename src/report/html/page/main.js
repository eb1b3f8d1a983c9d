// Puts the page together.

import { badge, button, card, fill, grouped, html } from "./dom.js";
import { createInspector } from "./inspector.js";
import { createMatrix } from "./matrix.js";
import { createPlot } from "./plot.js";
import { hasFailed, unpack } from "./runs.js";
import { plainTable, solutionsTable } from "./table.js";

/** @param {JudgeReport} report */
function pageHeader({ command, status, outcome, bench, notes }) {
  const tone = status === "passed" ? "good" : status === "failed" ? "bad" : "warning";
  const conclusion = bench?.conclusion;
  const [headline, rest] =
    conclusion && status === "passed" ? [conclusion, outcome] : [outcome, conclusion];
  return html(
    "header",
    {},
    html("p", { class: "command" }, badge([status, tone]), html("code", {}, `judge ${command}`)),
    html("h1", { class: headline === conclusion ? "long" : undefined }, headline),
    rest && html("p", { class: "dim" }, rest),
    ...notes.map((note) => html("p", { class: "note" }, html("b", {}, "Note: "), note)),
  );
}

/** @param {Counterexample} counterexample */
function counterexampleCard({ input, path, flaky }) {
  return card(
    "Counterexample",
    html("pre", {}, input),
    flaky && html("p", { class: "note" }, "The failure did not repeat, so the input is whole."),
    path && html("p", { class: "dim footnote" }, "Saved as ", html("code", {}, path)),
  );
}

/** @param {Bench} bench */
function benchCards(bench) {
  const { curves, scaling, timings } = bench;
  const hasPoints = curves.some((curve) => curve.points.length > 0);
  return [
    hasPoints && card("Scaling", createPlot(bench), plainTable("Costs", scaling)),
    timings.rows.length > 0 && card("Timings", plainTable("Times by input", timings)),
  ];
}

/**
 * @param {Run} run
 * @param {number} count
 * @param {() => void} action
 */
function kindButton({ problem, solution, verdict, evidence, caseIndex }, count, action) {
  const others = count > 1 ? ` and ${grouped(count - 1)} more like it` : "";
  const place = [problem.id, problem.cases[caseIndex]].filter(Boolean).join(", ");
  const where = html("span", { class: "dim" }, ` ${place}${others}`);
  return button(
    {},
    action,
    badge(verdict),
    html("span", {}, html("b", {}, solution.name), where),
    html("span", { class: "message" }, evidence?.message?.split("\n")[0]),
  );
}

/**
 * The first failure with moves to play, or else any failure, or else a right answer to play.
 * @param {Run[]} leaders
 * @param {Run[]} runs
 */
function openingRun(leaders, runs) {
  /** @type {(run: Run) => boolean} */
  const hasMoves = (run) => Boolean(run.evidence?.replay?.moves);
  return (
    leaders.find(hasMoves) ??
    leaders.find((run) => run.evidence?.replay) ??
    leaders.at(0) ??
    runs.find(hasMoves) ??
    runs.find(hasFailed) ??
    runs.at(0)
  );
}

/**
 * The failures and the matrix, beside the run that is selected in either.
 * @param {JudgeReport} report
 * @param {Problem[]} problems
 */
function explorer({ failures: { kinds, omittedKinds }, counterexample, bench }, problems) {
  const solutions = problems.flatMap((problem) => problem.solutions);
  const runs = solutions.flatMap((solution) => solution.runs);
  const leaders = kinds.map((kind) => solutions[kind.solution].runs[kind.run]);
  const opening = openingRun(leaders, runs);
  const input = counterexample && counterexampleCard(counterexample);
  if (!opening) return input;

  const inspector = createInspector();
  const caption = bench && "These are single runs; the medians are under Timings.";
  const matrix = createMatrix(problems, visit, caption);
  const buttons = leaders.map((run, at) => kindButton(run, kinds[at].count, () => visit(run)));

  /** @param {Run} run */
  function select(run) {
    inspector.show(run);
    matrix.reveal(run);
    buttons.forEach((kind, at) => kind.setAttribute("aria-current", String(leaders[at] === run)));
  }

  /** @param {Run} run */
  function visit(run) {
    const origin = document.activeElement;
    select(run);
    inspector.element.focus({ preventScroll: true });
    inspector.element.scrollIntoView({ block: "nearest" });
    inspector.element.onkeydown = ({ key }) => {
      if (key === "Escape" && origin instanceof HTMLElement) origin.focus();
    };
  }

  select(opening);
  if (runs.length === 1) return html("div", { class: "single" }, input, inspector.element);
  const omitted = omittedKinds > 0 && `${grouped(omittedKinds)} more kinds are among the cases.`;
  const failures =
    kinds.length > 0 &&
    card(
      "Failures",
      html("div", { class: "kinds" }, ...buttons),
      html("p", { class: "dim footnote" }, omitted),
    );
  const lists = html("div", { class: "lists" }, input, failures, matrix.element);
  return html("div", { class: "explorer" }, lists, inspector.element);
}

/** @param {JudgeReport} report */
function showReport(report) {
  const problems = unpack(report);
  const hasSolutions = problems.length > 0 && report.command !== "check";
  fill(document.body, [
    pageHeader(report),
    html(
      "main",
      {},
      report.changes &&
        card("Changed since the earlier results", plainTable("Changes", report.changes)),
      ...(report.bench ? benchCards(report.bench) : []),
      hasSolutions && card("Solutions", solutionsTable(problems)),
      explorer(report, problems),
    ),
    html("footer", { class: "dim" }, report.facts.join(" · ")),
  ]);
}

showReport(JSON.parse(document.getElementById("report")?.textContent ?? ""));
