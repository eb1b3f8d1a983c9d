import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { PHONE, check, click, judge, region, render, saved, visit, write } from "./harness.js";

const HOSTILE = "</script><!--<script>document.title='owned'</script><img src=x>&amp;";

/** @param {string} body Of a C++ `main`. */
const program = (body) => `#include <cstdio>\nint main() { ${body} }\n`;
/** @param {import("./harness.js").Page} page */
const selectedRun = (page) => region(page, "Selected run").innerText();

write({
  "stubborn.cpp": program(`puts("rdlurrdd");`),
  "broken.cpp": "int main( {\n",
  "hostile.cpp": program(`puts("${HOSTILE}\\x1b\\xff"); fputs("${HOSTILE}", stderr);`),
  "problems/echo/problem.yaml": "checker: exact\n",
  "cases/echo/two words.in": "\n",
  "cases/echo/two words.ans": "a b \n",
});
const failing = judge("run", "poj1077", "stubborn.cpp", "broken.cpp");
const passing = judge("run", "poj1077");
const bench = judge("bench", "hdu1043", "--queries", "1,10,100", "--time", "2s");

test("a page is a function of the record alone", () => {
  const again = judge("report", failing.json);
  assert.equal(fs.readFileSync(again.file, "utf8"), fs.readFileSync(failing.file, "utf8"));
});

test("a passing run opens on a right answer", () =>
  visit(passing, async (page) => {
    assert.match(await page.locator("h1").innerText(), /^Every verdict is as expected/);
    assert.equal(await page.locator(".matrix button").count(), passing.record.results.length);
    await click(page, "To the end");
    assert.match(await selectedRun(page), /reaches the target/);
  }));

test("a failing run opens on a failure, and any run can be chosen", () =>
  visit(failing, async (page) => {
    assert.match(await selectedRun(page), /WA stubborn.cpp[^]*stubborn.cpp --case blank-in-cell-1/);
    await region(page, "Failures").getByRole("button", { name: /broken/ }).click();
    assert.match(await selectedRun(page), /CE broken.cpp[^]*error/);
    await page.getByRole("button", { name: /on blank-in-cell-1$/ }).focus();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.keyboard.press("End");
    assert.match(await selectedRun(page), /case blank-in-cell-2[^]*is illegal/);
    await page.keyboard.press("Escape");
    assert.match((await page.locator(":focus").getAttribute("aria-label")) ?? "", /cell-2$/);
  }));

test("a counterexample is shown with its input", () => {
  const stress = judge("stress", "poj1077", "stubborn.cpp", "--seed", "1");
  return visit(stress, async (page) => {
    const shown = await region(page, "Counterexample").innerText();
    assert.ok(shown.includes(stress.record.counterexample.input.trim()));
  });
});

test("a complete proof says so", () => {
  const solver = new URL("../../problems/hdu1430/solutions/relabelled_table.rs", import.meta.url);
  return visit(judge("verify", "hdu1430", fileURLToPath(solver)), async (page) => {
    assert.match(await page.locator("h1").innerText(), /^relabelled_table.rs: Proof complete/);
  });
});

test("an interactor's transcript and its own failure are shown", () => {
  write({
    "problems/talk/problem.yaml": "interactor: {testlib: ask.cpp}\n",
    "problems/talk/ask.cpp": program(`puts("5"); fflush(stdout); getchar(); return 3;`),
    "cases/talk/1.in": "1\n",
    "reply.cpp": program(`getchar(); puts("3");`),
  });
  return visit(judge("run", "talk", "reply.cpp"), async (page) => {
    assert.match(await page.locator("header").innerText(), /NOT JUDGED/);
    assert.match(await selectedRun(page), /JE reply.cpp[^]*> 5\n< 3/);
  });
});

test("merged shards say what is missing", () => {
  const shards = ["1/3", "3/3"].map((shard) => judge("run", "poj1077", "--shard", shard).json);
  return visit(judge("report", ...shards), async (page) => {
    assert.match(await page.locator("header").innerText(), /INCOMPLETE[^]*Missing shards: 2\/3/);
  });
});

test("an interrupted run with no results still has a page", () =>
  visit(render({ ...passing.record, results: [], interrupted: true }), async (page) => {
    assert.match(await page.locator("h1").innerText(), /^Interrupted/);
  }));

test("changed verdicts are listed", () => {
  const results = failing.record.results.map((/** @type {object} */ result) => ({
    ...result,
    verdict: "AC",
  }));
  const earlier = render({ ...failing.record, results }).json;
  return visit(judge("run", "poj1077", "stubborn.cpp", "--against", earlier), async (page) => {
    assert.match(await region(page, "Changed since the earlier results").innerText(), /AC\s+WA/);
  });
});

test("a benchmark has its conclusion and its plot", () => {
  const { conclusion, scaling, timings } = bench.record;
  const [loser, winner] = scaling.map((/** @type {any} */ line) => line.solution);
  const crossings = [{ winner, loser, queries: 5000, cpu_ms: 90, extrapolated: true }];
  return visit(render({ ...bench.record, crossings }), async (page) => {
    assert.equal(await page.locator("h1").innerText(), conclusion);
    assert.equal(await page.locator(".canvas .interval").count(), timings.length);
    assert.equal(await page.locator(".canvas .crossing.projected").count(), 1);
    assert.ok(await page.locator(".canvas polyline.projected").count());
    assert.equal(await page.locator(".limit text").textContent(), "time limit, 5 s");
    assert.match(await region(page, "Scaling").innerText(), /5,000 queries \(projected\)/);
  });
});

test("nothing overflows on a phone", async () => {
  for (const report of [passing, failing, bench]) {
    await visit(report, (page) => page.locator("h1").waitFor(), PHONE);
  }
});

test("hostile output stays text", () =>
  visit(judge("run", "echo", "hostile.cpp"), async (page) => {
    assert.ok((await page.locator(".diff .output").innerText()).includes(`${HOSTILE}\\x1b\\xff`));
    assert.equal(await page.locator(".diff .answer .spaces").count(), 2);
    assert.match(await selectedRun(page), /--case 'two words'/);
    assert.equal(await page.locator("img, body script").count(), 0);
    assert.notEqual(await page.title(), "owned");
  }));

/**
 * A record in which every free text is hostile.
 * @param {unknown} record
 */
function poisoned(record) {
  const closedSets = ["command", "verdict", "letter", "score"];
  return JSON.parse(JSON.stringify(record), (key, value) => {
    const isFree = typeof value === "string" && !closedSets.includes(key) && value !== "AC";
    return isFree ? `${value}${HOSTILE}\u202e\0` : value;
  });
}

test("hostile text anywhere in a record stays text", async () => {
  for (const { record } of [failing, bench]) {
    const report = render(poisoned({ ...record, notes: [""] }));
    const inspect = async (/** @type {import("./harness.js").Page} */ page) => {
      const note = await page.locator("header .note").innerText();
      assert.equal(note, `Note: ${HOSTILE}\\u{202e}\\x00`);
      assert.equal(await page.locator("img, body script").count(), 0);
    };
    await visit(report, inspect, PHONE);
  }
});

test("odd numbers break neither the binary nor the page", async () => {
  const magic = check("usaco-msquare", "2 6 8 4 5 7 3 1\n", "1\nB\n");
  const madeUp = ["growth", "class"].map((name) => ({ record: saved(name) }));
  for (const { record } of [failing, bench, magic, ...madeUp]) {
    for (const [whole, real] of [[0, 0], [100, -1], [2 ** 53, 1e300]]) {
      const odd = JSON.parse(JSON.stringify(record), (key, value) => {
        if (typeof value !== "number" || /^schema$|_scheme$/.test(key)) return value;
        if (/_ms$|^ratio/.test(key)) return real;
        return /^\d+$/.test(key) ? Math.min(whole, 100) : whole;
      });
      await visit(render(odd), (page) => page.locator("h1").waitFor());
    }
  }
});

test("10,000 cases stay small, even if half fail in their own ways", () => {
  const [wrong] = failing.record.results;
  const results = Array.from({ length: 10_000 }, (_, index) => ({
    ...wrong,
    case: `case-${index}`,
    cpu_ms: 1 + index / 7,
    ...(index % 2 ? { message: `${wrong.message} ${index}` } : { verdict: "AC", message: null }),
  }));
  const report = render({ ...failing.record, results });
  assert.ok(fs.statSync(report.file).size < 700_000);
  return visit(report, async (page) => {
    assert.ok((await page.locator("*").count()) < 1000);
    await click(page, "Next");
    await page.getByText("21–40 of 10,000").waitFor();
    await page.getByLabel("Failures only").check();
    await page.getByText("1–20 of 5,000").waitFor();
    await page.getByLabel("Order").selectOption("Highest first");
    await page.getByLabel("Find a case").fill("99");
    await page.locator(".matrix button").first().click();
    assert.match(await selectedRun(page), /left out[^]*--case case-99\d\d[^]*1\.43 s/);
  });
});
