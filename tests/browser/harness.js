// A scratch folder, the program and a browser, for each test file that imports this.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

const program = process.env.RONIN_RENDER ?? assert.fail("set RONIN_RENDER to the program's path");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "ronin-browser-"));
const browser = await chromium.launch({
  executablePath:
    process.env.PATH.split(path.delimiter)
      .map((folder) => path.join(folder, "chromium"))
      .find(fs.existsSync) ?? assert.fail("chromium is not on PATH"),
  args: ["--disable-gpu", "--disable-quic"],
});

/** @type {string[]} What no page may do: log an error, open a dialog or load anything. */
const faults = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});
after(async () => {
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
});

/** @param {string} file Relative to the scratch folder, as all paths here are. */
export const read = (file) => fs.readFileSync(path.join(scratch, file));

/**
 * @param {string} file
 * @param {string | Buffer} content
 */
export function write(file, content) {
  fs.mkdirSync(path.dirname(path.join(scratch, file)), { recursive: true });
  fs.writeFileSync(path.join(scratch, file), content);
}

/**
 * Runs the program, and returns its standard output.
 * @param {string[]} args
 * @param {number} status What it must exit with.
 */
export function run(args, status = 0) {
  const result = spawnSync(program, args, { cwd: scratch, maxBuffer: Infinity });
  assert.equal(result.status, status, String(result.error ?? result.stderr));
  return result.stdout;
}

/** @param {string} file */
export async function open(file) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const address = pathToFileURL(path.join(scratch, file)).href;
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => {
    faults.push(`a dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  page.on("request", (request) => {
    if (request.url() !== address && !request.url().startsWith("data:")) faults.push(request.url());
  });
  await page.goto(address);
  return page;
}

/**
 * Fails unless two PNGs hold the same pixels.
 * @param {Buffer} actual
 * @param {Buffer} expected
 * @param {string} what
 */
export function assertSamePixels(actual, expected, what) {
  const [left, right] = [actual, expected].map((png) => PNG.sync.read(png));
  assert.deepEqual([left.width, left.height], [right.width, right.height], what);
  assert.ok(left.data.equals(right.data), `the pixels of ${what} differ`);
}

/**
 * @param {string} folder
 * @param {number} frame
 */
export const framePng = (folder, frame) => read(`${folder}/frame_${String(frame).padStart(4, "0")}.png`);
