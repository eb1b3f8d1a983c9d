// The tables that the terminal shows too.

import { badge, button, fill, grouped, html, meter, wrappable } from "./dom.js";
import { peak } from "./runs.js";

const ROWS_AT_A_TIME = 40;

/** @param {string} heading */
function alignment(heading) {
  return heading.startsWith(">") ? "number" : "";
}

/**
 * A table that scrolls sideways in its own box, by keyboard too.
 * @param {string} label
 * @param {string[]} headings
 * @param {HTMLElement[]} bodies
 */
function framedTable(label, headings, bodies) {
  const cells = headings.map((heading) =>
    html(heading ? "th" : "td", { class: alignment(heading) }, heading.replace(/^>/, "")),
  );
  const table = html("table", {}, html("thead", {}, html("tr", {}, ...cells)));
  for (const body of bodies) table.append(body);
  const frame = { class: "scroller", role: "group", "aria-label": label, tabindex: 0 };
  return html("div", frame, table);
}

/**
 * @param {string} label
 * @param {Table} table
 */
export function plainTable(label, { headings, rows, omitted }) {
  const [body, footer] = [html("tbody"), html("p", { class: "dim footnote" })];
  const showMore = () => {
    for (const row of rows.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME)) {
      const cells = row.map(([text, tone], column) =>
        html("td", { class: `${tone} ${alignment(headings[column])}` }, text),
      );
      const continuesGroup = !row[0][0];
      body.append(html("tr", { class: continuesGroup ? "continued" : undefined }, ...cells));
    }
    if (body.rows.length < rows.length) return;
    fill(footer, [omitted > 0 && `${grouped(omitted)} more rows are in the JSON record.`]);
  };
  footer.append(button({}, showMore, "Show more rows"));
  showMore();
  return html("div", {}, framedTable(label, headings, [body]), footer);
}

/**
 * @param {Solution} solution
 * @param {string[]} headings
 */
function solutionRow(solution, headings) {
  /** @type {Record<string, HTMLElement | null>} */
  const meters = {
    ">slowest": meter(peak(solution.runs, "cpu"), solution.timeLimit),
    ">memory": meter(peak(solution.runs, "memory"), solution.memoryLimit),
  };
  const cells = solution.summary.map(([text, tone], column) => {
    const heading = headings[column];
    if (heading === "verdict") return html("td", {}, badge([text, tone]));
    if (heading === "solution") {
      const notes = solution.notes.map((note) => html("small", { class: "dim" }, note));
      const attributes = { scope: "row", title: solution.compiler ?? undefined };
      return html("th", attributes, ...wrappable(text), ...notes);
    }
    const name = heading.replace(/^>/, "");
    const attributes = { class: `${tone} ${alignment(heading)}`, "data-name": name };
    return html("td", attributes, text, meters[heading]);
  });
  return html("tr", {}, ...cells);
}

/** @param {Problem[]} problems */
export function solutionsTable(problems) {
  const { headings } = problems[0];
  const bodies = problems.map(({ id, title, solutions }) => {
    const attributes = { colspan: headings.length, scope: "rowgroup" };
    const name = html("th", attributes, id, " ", html("span", { class: "dim" }, title));
    const body = html("tbody", {}, html("tr", { class: "problem" }, name));
    for (const solution of solutions) body.append(solutionRow(solution, headings));
    return body;
  });
  return html("div", { class: "solutions" }, framedTable("Verdicts", headings, bodies));
}
