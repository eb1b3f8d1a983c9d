// Plays moves. Nothing here touches the page.

const MOST_CELLS = 1024;

/**
 * The row and column in which a cell is drawn.
 * @param {Puzzle} puzzle
 * @param {number} cell
 */
export function positionOf({ rows }, cell) {
  const row = rows.findIndex((cells) => cells.includes(cell));
  return [row, rows[row].indexOf(cell)];
}

/**
 * @param {number[]} cells
 * @param {number} count
 */
function isPermutation(cells, count) {
  return cells.length === count && new Set(cells.filter((cell) => cell < count)).size === count;
}

/**
 * Whether the boards fit the puzzle, which in an edited record they may not.
 * @param {Puzzle} puzzle
 * @param {Replay} replay
 */
export function isDrawable(puzzle, replay) {
  const count = replay.start.split(" ").length;
  return (
    count <= MOST_CELLS &&
    replay.target.split(" ").length === count &&
    isPermutation(puzzle.rows.flat(), count) &&
    puzzle.moves.every((move) => !move.takes_from || isPermutation(move.takes_from, count))
  );
}

/**
 * The arrangement after a move, or null if it cannot be played.
 * @param {Puzzle} puzzle
 * @param {string[]} tiles
 * @param {Arrangement} before
 * @param {string} letter
 */
function afterMove(puzzle, tiles, before, letter) {
  const move = puzzle.moves.find((known) => known.letter === letter);
  if (move?.takes_from) return move.takes_from.map((cell) => before[cell]);
  const blank = before.findIndex((tile) => tiles[tile] === puzzle.blank);
  if (!move?.slide || blank < 0) return null;
  const [row, column] = positionOf(puzzle, blank);
  const neighbour = puzzle.rows[row + move.slide[0]]?.[column + move.slide[1]];
  if (neighbour === undefined) return null;
  const after = [...before];
  [after[blank], after[neighbour]] = [before[neighbour], before[blank]];
  return after;
}

/**
 * Plays up to the first move that cannot be played.
 * @param {string} name
 * @param {Puzzle} puzzle
 * @param {Replay} replay
 * @param {string} moves
 * @returns {Track}
 */
function trackOf(name, puzzle, replay, moves) {
  const [tiles, letters] = [replay.start.split(" "), [...moves]];
  const arrangements = [tiles.map((_, cell) => cell)];
  for (const [played, letter] of letters.entries()) {
    const next = afterMove(puzzle, tiles, arrangements[played], letter);
    if (!next) break;
    arrangements.push(next);
  }
  return {
    name,
    letters: letters.slice(0, arrangements.length),
    arrangements,
    illegal: arrangements.length <= letters.length,
    skipped: replay.skipped_moves,
  };
}

/**
 * @param {Replay} replay
 * @param {Arrangement} arrangement
 */
export function isTarget(replay, arrangement) {
  const tiles = replay.start.split(" ");
  return arrangement.map((tile) => tiles[tile]).join(" ") === replay.target;
}

/**
 * The solution's path, and then the right one if it can be played.
 * @param {Puzzle} puzzle
 * @param {Replay} replay
 */
export function tracksOf(puzzle, replay) {
  const own = trackOf("Its output", puzzle, replay, replay.moves);
  // The right moves lead from the query's start, which a very long answer's record has left.
  if (!replay.right_moves || replay.skipped_moves > 0) return [own];
  return [own, trackOf("Right answer", puzzle, replay, replay.right_moves)];
}
