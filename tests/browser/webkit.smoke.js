// The main path through each page, in WebKit.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { addressOf, assertSamePixels, framePng, run } from "./project.js";
import { writeScene } from "./scenes.js";
import { KEYS, launchWebKit, until } from "./webkit.js";

const page = await launchWebKit();
after(() => page.close());

/** @param {string} selector */
const textOf = (selector) => page.evaluate((selector) => document.querySelector(selector).textContent, selector);

/** @param {number} frame */
async function assertShows(frame) {
  await until(async () => new RegExp(`^Frame ${frame}\\b`).test(await textOf("#position")));
  const address = await page.evaluate(() => document.querySelector("#screen").toDataURL());
  assertSamePixels(Buffer.from(address.split(",")[1], "base64"), framePng("out", frame), `frame ${frame}`);
}

test("the player seeks to exact frames, reads out a rect, and keeps its place", async () => {
  run([writeScene("scene.json", { manyColours: true }), "--out", "out", "--html", "page.html"]);
  await page.open(`${addressOf("page.html")}#frame=31&zoom=2`);
  await assertShows(31);
  for (const [keys, frame] of [[KEYS.end, 59], [KEYS.left, 58], [`g20${KEYS.enter}`, 20]]) {
    await page.type(keys);
    await assertShows(frame);
  }
  await page.reload();
  await assertShows(20);

  const { x, y, width } = await page.evaluate(() => document.querySelector("#screen").getBoundingClientRect().toJSON());
  assert.equal(width, 320);
  await page.pointAt(Math.round(x) + 2 * 73, Math.round(y) + 2 * 12);
  await until(async () => (await textOf("#rects-here")).includes("draw a 70, 10 · 8×12"));
});
