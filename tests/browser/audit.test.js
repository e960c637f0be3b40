import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./browser.js";
import { run, write } from "./project.js";
import { writePicture } from "./scenes.js";

/**
 * Five frames, numbered from 10. A dot moves along the top, in a rect that is twice as high as it needs to be. A clock
 * that never changes is sent each time. From frame 13 on there is a pixel that no rect brought.
 */
function writeCapture() {
  const lines = [10, 11, 12, 13, 14].map((frame) => {
    writePicture(`capture/${frame}.png`, [70, 40], [[frame, 0, 1, 1], ...(frame >= 13 ? [[66, 30, 1, 1]] : [])]);
    return JSON.stringify({ frame, rects: [[frame - 1, 0, 2, 2], [20, 20, 10, 5]], who: ["dot", "<b>clock"] });
  });
  write("capture/rects.jsonl", lines.join("\n"));
  return "capture";
}

/** @param {string} hash */
async function openAudit(hash) {
  run(["audit", writeCapture(), "--html", "audit.html"], 1);
  const page = await open("audit.html", { hash });
  await page.locator("#hottest", { hasText: "4×" }).waitFor();
  return page;
}

/**
 * The places of a canvas's pixels that are not clear.
 * @param {import("playwright-core").Locator} canvas
 */
const paintedIn = (canvas) =>
  canvas.evaluate((canvas) => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const places = Array.from({ length: data.length / 4 }, (_, at) => [at % width, Math.floor(at / width)]);
    return places.filter((_, at) => data[4 * at + 3] > 0);
  });

test("maps waste over the run, ranks it, and names a rect's label", async () => {
  const page = await openAudit("#frame=12&pixel=21,22");
  await page.locator("#position", { hasText: "Frame 12" }).waitFor();
  const hot = await paintedIn(page.locator("#heat"));
  assert.deepEqual(hot.filter(([, y]) => y < 20), [10, 11, 12, 13, 14].map((x) => [x, 1]));
  assert.equal(hot.length, 5 + 50);
  assert.equal(await page.locator("#heat-here").textContent(), "wasted 4×");
  const rects = ["asked", "sent"].map((list) => `${list} <b>clock 20, 20 · 10×5 · 50 px`);
  assert.deepEqual(await page.locator("#rects-here li").allTextContents(), rects);

  const worst = page.locator("#places tr").first();
  assert.deepEqual(await worst.locator("> *").allTextContents(), ["<b>clock 20, 20 · 10×5", "4/4", "200"]);
  await worst.click();
  assert.equal(await page.locator("#place-rects").getAttribute("d"), "M20 20h10v5h-10z");
  assert.deepEqual(await page.locator("#counts .count-wasted td").allTextContents(), ["52", "208"]);
  await page.keyboard.press("w");
  assert.equal(await page.locator("#heat").isVisible(), false);
});

test("leads to the missed pixel, and marks it on its frame alone", async () => {
  const page = await openAudit("");
  await page.getByRole("link", { name: "Missed pixels: 1" }).click();
  await page.locator("#position", { hasText: "Frame 13" }).waitFor();
  assert.deepEqual(await paintedIn(page.locator("#missed")), [[66, 30]]);
  assert.equal(await page.locator("#missed-rects").getAttribute("d"), "M65 29h3v3h-3z");
  await page.keyboard.press("ArrowRight");
  await page.locator("#position", { hasText: "Frame 14" }).waitFor();
  assert.deepEqual(await paintedIn(page.locator("#missed")), []);
});

test("plays a folder of pictures that has no rects", async () => {
  [0, 1].forEach((frame) => writePicture(`bare/${frame}.png`, [8, 8], [[frame, 0, 1, 1]]));
  run(["audit", "bare", "--html", "audit.html"]);
  const page = await open("audit.html", { hash: "#frame=1" });
  await page.locator("#position", { hasText: "Frame 1" }).waitFor();
  assert.deepEqual(await page.locator("#counts tr > *").allTextContents(), ["changed", "2", "66"]);
});
