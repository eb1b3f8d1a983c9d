// What the page shows of made-up records, and whether it can be seen and copied.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { PHONE, WIDE, check, click, region, render, saved, visit } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */

/**
 * Whether an element lies within the box that scrolls it.
 * @param {import("playwright-core").Locator} locator
 */
function isInView(locator) {
  return locator.evaluate((element) => {
    const own = element.getBoundingClientRect();
    const box = element.closest(".scroller")?.getBoundingClientRect() ?? own;
    return own.left >= box.left - 1 && own.right <= box.right + 1;
  });
}

/** @param {Page} page */
async function pasted(page) {
  await page.evaluate(() => document.body.append(document.createElement("textarea")));
  await page.locator("textarea").press("Control+V");
  return page.locator("textarea").inputValue();
}

test("a long counterexample with tabs is copied and saved exactly", async () => {
  const record = saved("attack");
  const input = `2\t</script>八\n${"123456\t".repeat(3000)}\n`;
  record.counterexample.input = input;
  const report = render(record);
  for (const hasClipboard of [true, false]) {
    await visit(report, async (page) => {
      if (!hasClipboard) {
        await page.evaluate(() => Object.defineProperty(navigator, "clipboard", {}) && null);
      }
      const card = region(page, "Counterexample for greedy.cpp");
      await card.getByRole("button", { name: "Copy" }).click();
      await card.getByText("Copied").waitFor();
      assert.equal(await pasted(page), input);
      const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Save")]);
      assert.equal(download.suggestedFilename(), "stress-1.in");
      assert.equal(fs.readFileSync(await download.path(), "utf8"), input);
    });
  }
});

test("a failure has its input, crash line, warnings, site and score", () =>
  visit(render(saved("evidence")), async (page) => {
    const run = await region(page, "Selected run").innerText();
    assert.match(run, /Crash: my.cpp:12[^]*101[^]*lines 1–2 of 40[^]*used uninitialized/);
    assert.match(await region(page, "Solutions").innerText(), /on poj[^]*<cstring>[^]*2.5\/100/);
    assert.match(await region(page, "Groups").innerText(), /large\s+0\/60[^]*needs all of small/);
    await page.getByLabel("Find a case").fill("l1 ");
    await page.locator(".matrix button").click();
    assert.match(await region(page, "Selected run").innerText(), /case l1, reused/);
  }));

test("the page opens on the first failure, though only a later one has a replay", () => {
  const { record } = check("poj1077", "1 2 3 4 x 6 7 5 8\n", "dll\n");
  const [wrong] = record.results;
  record.results = [{ ...wrong, verdict: "TLE", case: "a", detail: null }, wrong];
  return visit(render(record), async (page) => {
    assert.match(await region(page, "Selected run").locator("h3").innerText(), /^TLE/);
  });
});

test("a class is ranked, and a compile error is summed up by its error", () =>
  visit(
    render(saved("class")),
    async (page) => {
      const ranking = await region(page, "Ranking").innerText();
      assert.match(ranking, /1\s+ann\s+195[^]*1\s+李雷\s+195[^]*3\s+=1\+1[^]*missing[^]*ambiguous/);
      const failures = await region(page, "Failures").innerText();
      assert.ok(failures.includes("error: 'x' was not") && !failures.includes("In function"));
    },
    PHONE,
  ));

test("a hunt that proves less does not look like a pass", async () => {
  await visit(render(saved("unchecked")), async (page) => {
    assert.match(await page.locator("header").innerText(), /INCONCLUSIVE[^]*went unchecked/);
  });
  const record = saved("guessed");
  await visit(render(record), async (page) => {
    await page.locator("header").getByRole("button", { name: "Copy" }).click();
    await page.getByText("Copied").waitFor();
    assert.equal(await pasted(page), `--input '${record.input_format}'`);
  });
});

test("twelve solutions show on a wide screen, and a chosen cell comes into view", async () => {
  const record = saved("evidence");
  const [[solution], results] = [record.solutions, record.results];
  const names = Array.from({ length: 12 }, (_, index) => `solution_${index}.cpp`);
  record.solutions = names.map((name) => ({ ...solution, name }));
  record.results = names.flatMap((name, index) =>
    index === 11
      ? [{ problem: "sum", solution: name, verdict: "CE", message: "error: no" }]
      : results.map((/** @type {object} */ result) => ({ ...result, solution: name })),
  );
  const report = render(record);
  const compileError = (/** @type {Page} */ page) => page.locator(".matrix thead button");
  await visit(
    report,
    async (page) => {
      assert.ok(await isInView(compileError(page)));
      assert.equal(await page.locator(".matrix tbody tr").count(), results.length);
    },
    WIDE,
  );
  await visit(report, async (page) => {
    assert.ok(!(await isInView(compileError(page))));
    await region(page, "Failures").getByRole("button", { name: /solution_11/ }).click();
    assert.ok(await isInView(compileError(page)));
  });
});

test("a benchmark by size can be read on a phone", () => {
  const record = saved("growth");
  record.scaling[1].projection.push([1e12, 1e18]);
  const inspect = async (/** @type {Page} */ page) => {
    assert.match(await region(page, "Scaling").innerText(), /about n\^2[^]*20 s \(projected\)/);
    assert.match(await region(page, "Solutions").innerText(), /22 ms \/ 1 s/);
    const timings = page.getByRole("group", { name: "Times by input" });
    await timings.evaluate((scroller) => (scroller.scrollLeft = 1000));
    assert.ok(await isInView(timings.getByText("n = 10,000")));
    assert.ok(await isInView(timings.getByRole("rowheader", { name: /fast/ }).first()));
    const collisions = await page.locator(".axes text").evaluateAll((labels) => {
      const boxes = labels.map((label) => label.getBoundingClientRect());
      /** @type {(a: DOMRect, b: DOMRect) => boolean} */
      const meet = (a, b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      return boxes.filter((box, at) => boxes.slice(0, at).some((other) => meet(box, other))).length;
    });
    assert.equal(collisions, 0);
  };
  return visit(render(record), inspect, PHONE);
});
