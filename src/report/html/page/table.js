// The tables that the terminal shows too.

import { badge, button, fill, grouped, html, meter, wrappable } from "./dom.js";

const ROWS_AT_A_TIME = 50;
/** The first of these that a table has names its rows, and stays in view. */
const NAME_HEADINGS = ["name", "solution", "group"];

/** @param {Column} column */
function columnClass({ isNumber, isOptional }) {
  return `${isNumber ? "number" : ""} ${isOptional ? "optional" : ""}`;
}

/**
 * A table that scrolls sideways in its own box, by keyboard too.
 * @param {string} label
 * @param {Column[]} columns
 * @param {HTMLElement[]} bodies
 * @param {Column} [names]
 */
function framedTable(label, columns, bodies, names) {
  const cells = columns.map((column) => {
    const attributes = { class: column === names ? "name" : columnClass(column) };
    return html(column.heading ? "th" : "td", attributes, column.heading);
  });
  const table = html("table", {}, html("thead", {}, html("tr", {}, ...cells)));
  for (const body of bodies) table.append(body);
  const frame = { class: "scroller", role: "group", "aria-label": label, tabindex: 0 };
  return html("div", frame, table);
}

/**
 * A row that names the rows below it.
 * @param {number} colspan
 * @param {import("./dom.js").Child[]} content
 */
function groupRow(colspan, ...content) {
  const heading = html("th", { colspan, scope: "rowgroup" }, html("span", {}, ...content));
  return html("tr", { class: "group" }, heading);
}

/**
 * @param {string} label
 * @param {Table} table
 */
export function plainTable(label, { columns: all, rows, omitted }) {
  // An input is named once, above the solutions that were timed on it.
  const first = all[0].heading === "input" ? 1 : 0;
  const columns = all.slice(first);
  const names = columns.find(({ heading }) => NAME_HEADINGS.includes(heading));
  const [body, footer] = [html("tbody"), html("p", { class: "dim footnote" })];
  let shown = 0;
  const showMore = () => {
    for (const row of rows.slice(shown, (shown += ROWS_AT_A_TIME))) {
      if (first > 0 && row[0].text) body.append(groupRow(columns.length, row[0].text));
      const cells = row.slice(first).map(({ text, tone }, at) =>
        columns[at] === names
          ? html("th", { scope: "row", class: "name" }, ...wrappable(text))
          : html("td", { class: `${tone} ${columnClass(columns[at])}` }, text),
      );
      body.append(html("tr", { class: first > 0 ? "continued" : undefined }, ...cells));
    }
    if (shown < rows.length) return;
    fill(footer, [omitted > 0 && `${grouped(omitted)} more rows are in the JSON record.`]);
  };
  footer.append(button({}, showMore, "Show more rows"));
  showMore();
  return html("div", { class: "plain-table" }, framedTable(label, columns, [body], names), footer);
}

/**
 * @param {Solution} solution
 * @param {Column[]} columns
 */
function solutionRow(solution, columns) {
  const cells = solution.summary.map((cell, at) => {
    const { heading } = columns[at];
    if (heading === "verdict") return html("td", {}, badge(cell));
    if (heading === "solution") {
      const notes = solution.notes.map((note) => html("small", { class: "dim" }, note));
      const attributes = { scope: "row", title: solution.compiler ?? undefined };
      return html("th", attributes, ...wrappable(cell.text), ...notes);
    }
    const attributes = { class: `${cell.tone} ${columnClass(columns[at])}`, "data-name": heading };
    return html("td", attributes, cell.text, meter(cell.share));
  });
  return html("tr", {}, ...cells);
}

/**
 * @param {Problem[]} problems
 * @param {Column[]} columns
 */
export function solutionsTable(problems, columns) {
  const bodies = problems.map(({ id, title, solutions }) => {
    const name = groupRow(columns.length, id, " ", html("span", { class: "dim" }, title));
    const body = html("tbody", {}, name);
    for (const solution of solutions) body.append(solutionRow(solution, columns));
    return body;
  });
  return html("div", { class: "solutions" }, framedTable("Verdicts", columns, bodies));
}
