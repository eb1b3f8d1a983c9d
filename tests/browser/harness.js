// Makes pages with the real binary, in a scratch folder, and opens them in Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const WIDE = { viewport: { width: 1920, height: 1080 } };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

assert.ok(process.env.JUDGE, "set JUDGE to the path of the judge binary");
const binary = path.resolve(process.env.INIT_CWD ?? ".", process.env.JUDGE);
const executablePath = (process.env.PATH ?? "")
  .split(path.delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => path.join(folder, name)))
  .find((candidate) => fs.existsSync(candidate));
assert.ok(executablePath, "chromium is not on PATH");

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "judge-browser-"));
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
});

/** @param {Record<string, string>} files Their contents, by their paths in the scratch folder. */
export function write(files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(scratch, name)), { recursive: true });
    fs.writeFileSync(path.join(scratch, name), content);
  }
}

let reportsMade = 0;

/**
 * Runs a command, and gives its page and its record.
 * @param {string[]} args
 */
export function judge(...args) {
  const stem = path.join(scratch, `report-${++reportsMade}`);
  const [file, json] = [`${stem}.html`, `${stem}.json`];
  const { status, stderr } = spawnSync(binary, [...args, "--html", file, "--json", json], {
    cwd: scratch,
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
    timeout: 300_000,
  });
  assert.ok(status !== null && status <= 2 && fs.existsSync(file), `status ${status}: ${stderr}`);
  return { file, json, record: JSON.parse(fs.readFileSync(json, "utf8")) };
}

/**
 * Judges one output of a problem.
 * @param {string} problem
 * @param {string} input
 * @param {string} output
 */
export function check(problem, input, output) {
  write({ "checked.in": input, "checked.txt": output });
  return judge("check", problem, "checked.in", "checked.txt");
}

/**
 * Renders a record that a test has edited.
 * @param {unknown} record
 */
export function render(record) {
  write({ "edited.json": JSON.stringify(record) });
  return judge("report", "edited.json");
}

/** @param {string} name Of a made-up record that the snapshot tests use too. */
export function saved(name) {
  const file = new URL(`../judge/snapshots/records/${name}.json`, import.meta.url);
  return JSON.parse(fs.readFileSync(file, "utf8"));
}

/**
 * Opens a page for `inspect`, and fails on any error, request or sideways overflow.
 * @param {{file: string}} report
 * @param {(page: Page) => Promise<unknown>} inspect
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function visit({ file }, inspect, options) {
  const page = await browser.newPage({ offline: true, reducedMotion: "reduce", ...options });
  const address = pathToFileURL(file).href;
  /** @type {string[]} */
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(String(error.stack)));
  page.on("request", (request) => request.url() === address || complaints.push(request.url()));
  try {
    await page.goto(address);
    assert.deepEqual(complaints, []);
    await inspect(page);
    assert.deepEqual(complaints, []);
    const overflow = await page.evaluate(
      () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
    );
    assert.equal(overflow, 0, "the page scrolls sideways");
  } finally {
    await page.close();
  }
}

/**
 * @param {Page} page
 * @param {string} name
 */
export function region(page, name) {
  return page.getByRole("region", { name, exact: true });
}

/**
 * @param {Page} page
 * @param {string | RegExp} name
 */
export function click(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}
