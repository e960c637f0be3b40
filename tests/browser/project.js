// A scratch folder and the program, for each test file that imports this.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { PNG } from "pngjs";

const program = process.env.RONIN_RENDER ?? assert.fail("set RONIN_RENDER to the program's path");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "ronin-browser-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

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

/**
 * Starts the program, and returns once it has said `text`.
 * @param {string[]} args
 * @param {string} text
 */
export async function start(args, text) {
  const child = spawn(program, args, { cwd: scratch });
  await new Promise((resolve, reject) => {
    child.stderr.on("data", (said) => String(said).includes(text) && resolve());
    child.on("exit", reject);
  });
  return child;
}

/** @param {string} file */
export const addressOf = (file) => pathToFileURL(path.join(scratch, file)).href;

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
