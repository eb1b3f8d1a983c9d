// Draws a board. Each tile keeps its element, so that CSS slides it from cell to cell.

import { html } from "./dom.js";
import { positionOf } from "./puzzle.js";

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
   * @param {Arrangement} arrangement
   * @param {string} [illegalLetter] The move that fails from here.
   */
  function show(arrangement, illegalLetter) {
    arrangement.forEach((tile, cell) => {
      const [row, column] = positionOf(puzzle, cell);
      pieces[tile].style.translate = `${column * 100}% ${row * 100}%`;
      pieces[tile].classList.toggle("home", tiles[tile] === wanted[cell]);
    });
    const rows = puzzle.rows.map((row) => row.map((cell) => tiles[arrangement[cell]]).join(" "));
    element.setAttribute("aria-label", `${name}: ${rows.join(" / ")}`);
    element.classList.toggle("illegal", illegalLetter !== undefined);
    const slide = puzzle.moves.find((move) => move.letter === illegalLetter)?.slide;
    element.classList.toggle("blocked", Boolean(slide));
    if (slide) element.style.setProperty("--heading", `${Math.atan2(slide[0], slide[1])}rad`);
  }

  show(tiles.map((_, cell) => cell));
  return { element, show };
}
