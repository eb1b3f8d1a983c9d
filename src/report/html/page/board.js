// Draws a board. Each tile keeps its element, so that CSS slides it from cell to cell.

import { html } from "./dom.js";

/** A frame has one digit for each cell. */
const RADIX = 36;

/**
 * @param {string} name
 * @param {Puzzle} puzzle
 * @param {string} start
 * @param {string} target
 */
export function createBoard(name, puzzle, start, target) {
  const [tiles, wanted] = [start.split(" "), target.split(" ")];
  const pieces = tiles.map((tile) =>
    tile === puzzle.blank
      ? html("span", { class: "tile blank" }, html("span"))
      : html("span", { class: "tile" }, html("span", {}, tile)),
  );
  const element = html("div", { class: "board", role: "img" }, ...pieces);
  const columns = puzzle.rows.reduce((most, row) => Math.max(most, row.length), 1);
  element.style.setProperty("--rows", String(puzzle.rows.length));
  element.style.setProperty("--columns", String(columns));

  /**
   * @param {number[]} arrangement For each cell, the cell in which its tile started.
   */
  function arrange(arrangement) {
    puzzle.rows.forEach((cells, row) =>
      cells.forEach((cell, column) => {
        const tile = arrangement[cell];
        pieces[tile].style.translate = `${column * 100}% ${row * 100}%`;
        pieces[tile].classList.toggle("home", tiles[tile] === wanted[cell]);
      }),
    );
    const rows = puzzle.rows.map((row) => row.map((cell) => tiles[arrangement[cell]]).join(" "));
    element.setAttribute("aria-label", `${name}: ${rows.join(" / ")}`);
  }

  /**
   * @param {Track} track
   * @param {number} step
   */
  function show({ frames, ending, blocked }, step) {
    arrange([...frames[step]].map((digit) => parseInt(digit, RADIX)));
    const isLast = step === frames.length - 1;
    element.classList.toggle("failed", isLast && ending.tone === "bad");
    element.classList.toggle("blocked", isLast && blocked !== null);
    if (blocked) element.style.setProperty("--heading", `${Math.atan2(...blocked)}rad`);
  }

  arrange(tiles.map((_, cell) => cell));
  return { element, show };
}
