import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, check, click, render, visit } from "./harness.js";

/**
 * The tiles by where they are on the screen, with `_` for the blank.
 * @param {import("./harness.js").Page} page
 */
function board(page) {
  return page.locator(".current .tile").evaluateAll((tiles) => {
    const placed = tiles.map((tile) => ({ tile, box: tile.getBoundingClientRect() }));
    placed.sort((first, second) => first.box.y - second.box.y || first.box.x - second.box.x);
    const words = placed.map(({ tile, box }, at) => {
      const startsRow = at > 0 && box.y > placed[at - 1].box.y;
      return `${startsRow ? "/ " : ""}${tile.textContent || "_"}`;
    });
    return words.join(" ");
  });
}

/** @param {import("./harness.js").Page} page */
function status(page) {
  return page.getByRole("status").innerText();
}

const START = "1 2 3 / 4 _ 6 / 7 5 8";
const SOLVED = "1 2 3 / 4 5 6 / 7 8 _";
const STUCK = "1 2 3 / 4 5 6 / _ 7 8";
const offBoard = () => check("poj1077", "1 2 3 4 x 6 7 5 8\n", "dllrr\n");

test("the mouse steps the board, and stops on the illegal move", () =>
  visit(offBoard(), async (page) => {
    assert.equal(await board(page), START);
    await click(page, "Next move");
    assert.equal(await board(page), "1 2 3 / 4 5 6 / 7 _ 8");
    await click(page, "Previous move");
    assert.equal(await board(page), START);
    await click(page, "Move 2: l");
    assert.equal(await board(page), STUCK);
    for (let step = 0; step < 3; step++) await click(page, "Next move");
    assert.equal(await board(page), STUCK);
    assert.equal(await status(page), "Move 3: 'l' is illegal");
    await page.getByRole("img", { name: "Board: 1 2 3 / 4 5 6 / x 7 8" }).waitFor();
    await click(page, "To the start");
    assert.equal(await board(page), START);
  }));

test("the keyboard steps and plays", () =>
  visit(offBoard(), async (page) => {
    await page.keyboard.press("ArrowRight");
    assert.equal(await status(page), "Move 1: 'd'");
    await page.keyboard.press("Tab");
    await page.keyboard.press("End");
    assert.equal(await board(page), STUCK);
    await page.keyboard.press("Home");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await board(page), START);
    await page.keyboard.press("Space");
    await page.getByText("Move 3: 'l' is illegal").waitFor();
    await page.getByRole("button", { name: "Play" }).waitFor();
    assert.equal(await board(page), STUCK);
  }));

test("the right answer plays too, on a phone in the dark", () =>
  visit(
    offBoard(),
    async (page) => {
      await click(page, "Right answer");
      await click(page, "Play");
      await page.getByText("Move 2: 'r' reaches the target").waitFor();
      assert.equal(await board(page), SOLVED);
    },
    { ...PHONE, colorScheme: "dark" },
  ));

test("a larger grid is played by its own letters", () =>
  visit(check("uva10181", "1\n1 2 3 4 5 6 7 8 9 10 0 11 13 14 15 12\n", "RD\n"), async (page) => {
    await click(page, "To the end");
    assert.equal(await board(page), "1 2 3 4 / 5 6 7 8 / 9 10 11 12 / 13 14 15 _");
  }));

test("a permutation puzzle is drawn in its own order", () =>
  visit(check("usaco-msquare", "2 6 8 4 5 7 3 1\n", "1\nB\n"), async (page) => {
    assert.equal(await board(page), "1 2 3 4 / 8 7 6 5");
    await click(page, "Next move");
    assert.equal(await board(page), "4 1 2 3 / 5 8 7 6");
    assert.equal(await status(page), "Move 1: 'B' ends off the target");
    await click(page, "Right answer");
    await click(page, "To the end");
    assert.equal(await board(page), "2 6 8 4 / 1 3 7 5");
  }));

test("`unsolvable` is not taken for moves", () =>
  visit(check("poj1077", "2 1 3 4 5 6 7 8 x\n", "ul\n"), async (page) => {
    assert.equal(await page.getByRole("button", { name: "Right answer" }).count(), 0);
  }));

test("a long answer keeps the numbers of its moves", () =>
  visit(check("poj1077", "1 2 3 4 x 6 7 5 8\n", `${"lr".repeat(500)}dll\n`), async (page) => {
    await click(page, "To the end");
    assert.equal(await status(page), "Move 1,003: 'l' is illegal");
    assert.equal(await board(page), STUCK);
  }));

test("Space and End work on a fresh page, and after a click on a tab", async () => {
  await visit(offBoard(), async (page) => {
    await page.keyboard.press("End");
    assert.equal(await status(page), "Move 3: 'l' is illegal");
  });
  await visit(offBoard(), async (page) => {
    await page.keyboard.press("Space");
    await page.getByText("Move 3: 'l' is illegal").waitFor();
    await click(page, "Right answer");
    await page.keyboard.press("Space");
    await page.getByText("Move 2: 'r' reaches the target").waitFor();
  });
});

test("a legal but wrong path stops on the move that the terminal names", () => {
  const report = check("usaco-msquare", "8 7 6 5 4 3 2 1\n", "5\nABBBB\n");
  const [result] = report.record.results;
  const named = /move (\d+)/.exec(result.message)?.[1];
  return visit(report, async (page) => {
    await page.keyboard.press("End");
    assert.match(await status(page), new RegExp(`^Move ${named}: .* goes wrong`));
    assert.equal(await page.locator(".viewer .good").count(), 0);
  });
});

test("a wrong path that reaches the target is no pass, though no move is named", () => {
  const { record } = check("usaco-msquare", "8 7 6 5 4 3 2 1\n", "5\nABBBB\n");
  delete record.results[0].detail.replay.wrong_move;
  return visit(render(record), async (page) => {
    await page.keyboard.press("End");
    assert.match(await status(page), /but the answer is wrong$/);
    assert.equal(await page.locator(".board.failed").count(), 1);
  });
});

test("a missing answer is shown as missing", () =>
  visit(check("hdu1043", "1 2 3 4 x 6 7 5 8\n".repeat(2), "dr\n"), async (page) => {
    assert.match(await status(page), /no answer/);
    assert.match(await page.locator("dl").first().innerText(), /output\s+no answer/);
  }));
