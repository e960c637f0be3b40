// The main path through each page, in WebKit.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { addressOf, assertSamePixels, framePng, run } from "./project.js";
import { writePicture, writeScene } from "./scenes.js";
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

test("the check page goes to a difference, and flips its pictures", async () => {
  const check = ["check", "--shots", "shots", "--golden", "golden"];
  writePicture("shots/title.png", [320, 180], []);
  run([...check, "--update"]);
  writePicture("shots/title.png", [320, 180], [[300, 9, 1, 1], [8, 170, 2, 1]]);
  run([...check, "--html", "check.html"], 1);
  await page.open(addressOf("check.html"));
  await until(async () => (await textOf(".spot")) === "2 places differ.");
  await page.type("nnff");
  assert.equal(await textOf(".spot"), "Place 2 of 2: 2×1 at 8, 170.");
  const visibilities = () => [...document.images].map((image) => getComputedStyle(image).visibility);
  assert.deepEqual(await page.evaluate(visibilities), ["hidden", "visible", "hidden"]);
});
