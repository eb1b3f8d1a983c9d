// Puts the page together.

import { copyButton, copyable, saveButton } from "./copy.js";
import { badge, button, card, fill, grouped, html, note } from "./dom.js";
import { createInspector } from "./inspector.js";
import { createMatrix } from "./matrix.js";
import { createPlot } from "./plot.js";
import { hasFailed, unpack } from "./runs.js";
import { plainTable, solutionsTable } from "./table.js";

/** With more solutions of one problem than this, the page takes the window's whole width. */
const MOST_NARROW = 4;

/** @param {JudgeReport} report */
function pageHeader({ command, status, outcome, caveats, guess, bench, notes, errors }) {
  const conclusion = bench?.conclusion;
  const [headline, rest] =
    conclusion && status.tone === "good" ? [conclusion, outcome] : [outcome, conclusion];
  return html(
    "header",
    {},
    html("p", { class: "command" }, badge(status), html("code", {}, `judge ${command}`)),
    html("h1", { class: headline === conclusion ? "long" : undefined }, headline),
    ...[rest, ...caveats].map((text) => text && html("p", { class: "dim" }, text)),
    guess && html("p", {}, "The input format is a guess. To correct it, edit this and add it:"),
    guess && copyable(guess),
    ...errors.map((text) => note("Error", text, "error")),
    ...notes.map((text) => note("Note", text)),
  );
}

/**
 * @param {Counterexample} counterexample
 * @param {boolean} isAlone
 */
function counterexampleCard({ solution, input, shown, path, doubts }, isAlone) {
  const cut = shown.wholeSize && `This is the start. The buttons give all ${shown.wholeSize}.`;
  return card(
    isAlone ? "Counterexample" : `Counterexample for ${solution}`,
    html("pre", {}, shown.parts.join("\t")),
    html(
      "div",
      { class: "toolbar footnote" },
      copyButton(input),
      saveButton(input, path?.split("/").at(-1) ?? "counterexample.in"),
      cut && html("span", { class: "dim" }, cut),
      path && html("span", { class: "dim" }, "Saved as ", html("code", {}, path)),
    ),
    ...doubts.map((doubt) => note("Take care", doubt)),
  );
}

/** @param {Bench} bench */
function benchCards(bench) {
  const { curves, scaling, timings } = bench;
  const costs = scaling && plainTable("Costs", scaling);
  return [
    curves.length > 0 && card("Scaling", createPlot(bench), costs),
    timings && card("Timings", plainTable("Times by input", timings)),
  ];
}

/**
 * A class leads with its ranking, and folds the long tables away.
 * @param {JudgeReport} report
 * @param {Problem[]} problems
 */
function solutionCards({ ranking, matrix }, problems) {
  const groups = problems.map(({ id, groups }) => {
    const title = problems.length > 1 ? `Groups of ${id}` : "Groups";
    return groups && card(title, plainTable(`${title}, with scores`, groups));
  });
  const cards = [card("Solutions", solutionsTable(problems, matrix.columns)), ...groups];
  if (!ranking) return cards;
  const remarks = ranking.remarks.map((remark) => html("p", { class: "dim" }, remark));
  const summary = html("summary", {}, "Each solution, with its groups and notes");
  return [
    card("Ranking", plainTable("Points by problem", ranking.table), ...remarks),
    html("details", {}, summary, html("div", { class: "lists" }, ...cards)),
  ];
}

/**
 * @param {Run} run
 * @param {Kind} kind
 * @param {() => void} action
 */
function kindButton({ problem, solution, verdict, caseIndex }, { count, gist }, action) {
  const others = count > 1 ? ` and ${grouped(count - 1)} more like it` : "";
  const place = [problem.id, problem.cases[caseIndex]].filter(Boolean).join(", ");
  const where = html("span", { class: "dim" }, ` ${place}${others}`);
  return button(
    {},
    action,
    badge(verdict),
    html("span", {}, html("b", {}, solution.name), where),
    html("span", { class: "message" }, gist),
  );
}

/**
 * The first failure, or else a right answer to play.
 * @param {Run[]} leaders
 * @param {Run[]} runs
 */
function openingRun(leaders, runs) {
  /** @type {(run: Run) => boolean} */
  const hasMoves = (run) => Boolean(run.evidence?.replay?.tracks.at(0)?.letters);
  return leaders.at(0) ?? runs.find(hasMoves) ?? runs.find(hasFailed) ?? runs.at(0);
}

/**
 * The failures and the matrix, beside the run that is selected in either.
 * @param {JudgeReport} report
 * @param {Problem[]} problems
 */
function explorer({ failures: { kinds, omittedKinds }, counterexamples }, problems) {
  const solutions = problems.flatMap((problem) => problem.solutions);
  const runs = solutions.flatMap((solution) => solution.runs);
  const leaders = kinds.map((kind) => solutions[kind.solution].runs[kind.run]);
  const opening = openingRun(leaders, runs);
  if (!opening) return null;
  const isAlone = solutions.length === 1;
  const inputs = counterexamples.map((found) => counterexampleCard(found, isAlone));

  const inspector = createInspector();
  const matrix = createMatrix(problems, visit);
  const buttons = leaders.map((run, at) => kindButton(run, kinds[at], () => visit(run)));

  /** @param {Run} run */
  function select(run) {
    inspector.show(run);
    buttons.forEach((kind, at) => kind.setAttribute("aria-current", String(leaders[at] === run)));
    return matrix.reveal(run);
  }

  /** @param {Run} run */
  function visit(run) {
    const origin = document.activeElement;
    select(run)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    inspector.element.focus({ preventScroll: true });
    inspector.element.scrollIntoView({ block: "nearest" });
    inspector.element.onkeydown = ({ key }) => {
      if (key === "Escape" && origin instanceof HTMLElement) origin.focus();
    };
  }

  select(opening);
  if (runs.length === 1) return html("div", { class: "single" }, ...inputs, inspector.element);
  const omitted = omittedKinds > 0 && `${grouped(omittedKinds)} more kinds are among the cases.`;
  const failures =
    kinds.length > 0 &&
    card(
      "Failures",
      html("div", { class: "kinds" }, ...buttons),
      html("p", { class: "dim footnote" }, omitted),
    );
  const hasCases = problems.some(({ cases }) => cases.some((name) => name !== null));
  const lists = html("div", { class: "lists" }, ...inputs, failures, hasCases && matrix.element);
  return html("div", { class: "explorer" }, lists, inspector.element);
}

/** @param {JudgeReport} report */
function showReport(report) {
  const problems = unpack(report);
  const hasSolutions = problems.length > 0 && report.command !== "check";
  const isWide = problems.some(({ solutions }) => solutions.length > MOST_NARROW);
  document.body.classList.toggle("wide", isWide);
  fill(document.body, [
    pageHeader(report),
    html(
      "main",
      {},
      report.changes &&
        card("Changed since the earlier results", plainTable("Changes", report.changes)),
      ...(report.bench ? benchCards(report.bench) : []),
      ...(hasSolutions ? solutionCards(report, problems) : []),
      explorer(report, problems),
    ),
    html("footer", { class: "dim" }, report.facts.join(" · ")),
  ]);
}

showReport(JSON.parse(document.getElementById("report")?.textContent ?? ""));
