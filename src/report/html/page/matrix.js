// The cases against the solutions, a page at a time.

import { button, card, clamp, fill, grouped, html, limitMeter, menu, wrappable } from "./dom.js";
import { hasFailed, peak } from "./runs.js";

const CASES_PER_PAGE = 20;
/** @type {Record<string, [number, number] | undefined>} */
const ARROW_STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * @param {Problem} problem
 * @param {number} caseIndex
 */
function runsOn(problem, caseIndex) {
  return problem.solutions.flatMap((solution) => solution.byCase.get(caseIndex) ?? []);
}

/**
 * @param {Problem} problem
 * @param {number} caseIndex
 */
function caseName(problem, caseIndex) {
  return problem.cases[caseIndex] ?? "the source";
}

/**
 * @param {HTMLTableElement} table
 * @param {KeyboardEvent} event
 */
function moveFocus(table, event) {
  const step = ARROW_STEPS[event.key];
  const cell = document.activeElement?.closest("td, th");
  if (!step || !(cell instanceof HTMLTableCellElement)) return;
  if (!(cell.parentElement instanceof HTMLTableRowElement)) return;
  event.preventDefault();
  let [row, column] = [cell.parentElement.rowIndex, cell.cellIndex];
  while (table.rows[(row += step[0])]?.cells[(column += step[1])]) {
    const next = table.rows[row].cells[column].querySelector("button");
    if (next) return next.focus();
  }
}

/**
 * Leaves the page itself where it is.
 * @param {HTMLElement} scroller
 * @param {HTMLElement} cell
 */
function scrollSideways(scroller, cell) {
  const names = scroller.querySelector("th")?.offsetWidth ?? 0;
  const [box, own] = [scroller.getBoundingClientRect(), cell.getBoundingClientRect()];
  scroller.scrollLeft += clamp(0, own.right - box.right + 4, own.left - box.left - names - 4);
}

/**
 * @param {Problem[]} problems
 * @param {(run: Run) => void} select
 */
export function createMatrix(problems, select) {
  /** @type {number[]} */
  let listed = [];
  /** @type {Map<Run, HTMLElement>} */
  const cells = new Map();
  /** @type {Run | undefined} */
  let selected;
  let page = 0;

  const problemMenu = menu("Problem", problems.map(({ id }) => id), list);
  const measureMenu = menu("Measure", ["CPU time", "Memory"], list);
  const orderMenu = menu("Order", ["In order", "Highest first"], list);
  const search = html("input", { type: "search", placeholder: "Find a case" });
  search.ariaLabel = search.placeholder;
  const onlyFailures = html("input", { type: "checkbox" });
  for (const input of [search, onlyFailures]) input.addEventListener("input", list);
  const table = html("table", { class: "matrix" });
  table.addEventListener("keydown", (event) => moveFocus(table, event));
  const scroller = html("div", { class: "scroller" }, table);
  const extent = html("span", { class: "dim", "aria-live": "polite" });
  const previous = button({}, () => turnTo(page - 1), "Previous");
  const next = button({}, () => turnTo(page + 1), "Next");

  const shownProblem = () => problems[problemMenu.selectedIndex];
  const shownMeasure = () => (measureMenu.selectedIndex === 0 ? "cpu" : "memory");

  function list() {
    const [problem, wanted] = [shownProblem(), search.value.trim().toLowerCase()];
    listed = [...problem.cases.keys()].filter(
      (index) =>
        problem.cases[index] !== null &&
        caseName(problem, index).toLowerCase().includes(wanted) &&
        (!onlyFailures.checked || runsOn(problem, index).some(hasFailed)),
    );
    if (orderMenu.selectedIndex > 0) {
      const peaks = problem.cases.map(
        (_, index) => peak(runsOn(problem, index), shownMeasure())?.[0] ?? 0,
      );
      listed.sort((first, second) => peaks[second] - peaks[first]);
    }
    turnTo(0);
  }

  /** @param {Run | undefined} run */
  function cellOf(run) {
    const absent = { class: "dim absent", title: "not run" };
    return run ? html("td", {}, buttonOf(run)) : html("td", absent, "–");
  }

  /** @param {Run} run */
  function buttonOf(run) {
    const { solution, verdict: { text: verdict, tone }, [shownMeasure()]: figure } = run;
    const limit = shownMeasure() === "cpu" ? solution.timeLimit : solution.memoryLimit;
    const name = `${solution.name} on ${caseName(run.problem, run.caseIndex)}`;
    const cell = button(
      { class: tone, "aria-label": `${verdict} ${figure?.[1] ?? ""}, ${name}` },
      () => select(run),
      html("b", {}, verdict),
      html("span", {}, figure?.[1]),
      limitMeter(figure, limit),
    );
    cells.set(run, cell);
    return cell;
  }

  /** @param {number} wanted */
  function turnTo(wanted) {
    const { solutions } = shownProblem();
    const lastPage = Math.max(Math.ceil(listed.length / CASES_PER_PAGE) - 1, 0);
    page = clamp(wanted, 0, lastPage);
    const first = page * CASES_PER_PAGE;
    cells.clear();
    const rows = listed.slice(first, first + CASES_PER_PAGE).map((index) => {
      const name = html("th", { scope: "row" }, caseName(shownProblem(), index));
      return html("tr", {}, name, ...solutions.map(({ byCase }) => cellOf(byCase.get(index))));
    });
    // A verdict on the source itself, such as CE, stands under its name.
    const noCase = shownProblem().cases.indexOf(null);
    const headings = solutions.map(({ name, byCase }) => {
      const whole = byCase.get(noCase);
      return html("th", { scope: "col" }, ...wrappable(name), whole && buttonOf(whole));
    });
    headings.unshift(html("th", { scope: "col" }, "case"));
    fill(table, [html("thead", {}, html("tr", {}, ...headings)), html("tbody", {}, ...rows)]);
    extent.textContent = rows.length
      ? `${grouped(first + 1)}–${grouped(first + rows.length)} of ${grouped(listed.length)}`
      : "No case matches.";
    previous.hidden = next.hidden = lastPage === 0;
    previous.ariaDisabled = String(page === 0);
    next.ariaDisabled = String(page === lastPage);
    markSelection();
  }

  /** The table is one stop for Tab; the arrows move within it. */
  function markSelection() {
    const stop = (selected && cells.get(selected)) ?? cells.values().next().value;
    for (const [run, cell] of cells) {
      cell.setAttribute("aria-current", String(run === selected));
      cell.tabIndex = cell === stop ? 0 : -1;
    }
  }

  /**
   * Brings a run's cell into the table's view, and gives it.
   * @param {Run} run
   */
  function reveal(run) {
    selected = run;
    if (!cells.has(run)) {
      problemMenu.selectedIndex = problems.indexOf(run.problem);
      [search.value, onlyFailures.checked] = ["", onlyFailures.checked && hasFailed(run)];
      list();
      turnTo(Math.floor(listed.indexOf(run.caseIndex) / CASES_PER_PAGE));
    }
    markSelection();
    const cell = cells.get(run);
    // Later, as the first run is revealed before the table is on the page.
    queueMicrotask(() => cell && scrollSideways(scroller, cell));
    return cell;
  }

  const element = card(
    "Cases",
    html(
      "div",
      { class: "toolbar" },
      problems.length > 1 && problemMenu,
      search,
      measureMenu,
      orderMenu,
      html("label", {}, onlyFailures, " Failures only"),
    ),
    scroller,
    html("div", { class: "toolbar pager" }, extent, previous, next),
  );
  return { element, reveal };
}
