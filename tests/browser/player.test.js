import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import { assertSamePixels, framePng, open, read, run } from "./harness.js";
import { HOSTILE_FILE, HOSTILE_NAMES, writeScene } from "./scenes.js";

/** @import { Page } from "playwright-core" */

/**
 * Renders a scene into `out`, and opens its page.
 * @param {string} scene
 * @param {string[]} flags
 */
async function play(scene = writeScene("scene.json"), flags = []) {
  run([scene, "--out", "out", "--html", "page.html", ...flags]);
  const report = JSON.parse(read("out/report.json"));
  const page = await open("page.html");
  await assertShows(page, report.range[0]);
  return { page, report };
}

/**
 * Waits for a frame, and holds the canvas to its PNG.
 * @param {Page} page
 * @param {number} frame
 */
async function assertShows(page, frame) {
  await page.locator("#position", { hasText: new RegExp(`^Frame ${frame}\\b`) }).waitFor();
  const address = await page.locator("#screen").evaluate((canvas) => canvas.toDataURL());
  assertSamePixels(Buffer.from(address.split(",")[1], "base64"), framePng("out", frame), `frame ${frame}`);
}

/**
 * @param {Page} page
 * @param {number[]} frames
 * @param {number} first The number of the page's first frame.
 */
async function visit(page, frames, first = 0) {
  for (const frame of frames) {
    await page.getByRole("slider").fill(String(frame - first));
    await assertShows(page, frame);
  }
}

/**
 * @param {Page} page
 * @param {string} id A path made of rects.
 */
async function rectsOf(page, id) {
  const shapes = (await page.locator(id).getAttribute("d")).matchAll(/M(\S+) (\S+?)h(\S+?)v(\S+?)h/g);
  return [...shapes].map((shape) => shape.slice(1).map(Number));
}

/**
 * @param {Page} page
 * @param {string} id A table's body.
 */
const rowsOf = (page, id) =>
  page
    .locator(`${id} tr:visible`)
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

for (const [manyColours, ...flags] of [
  [false],
  [true],
  [false, "--buffer", "single", "--strategy", "merge"],
  [true, "--buffer", "triple", "--strategy", "optimal"],
  [false, "--strategy", "full", "--report", "summary"],
  [false, "--deadline", "100"],
]) {
  test(`seeks both ways to exact ${manyColours ? "RGB" : "palette"} frames ${flags.join(" ")}`, async () => {
    const { page } = await play(writeScene("scene.json", { manyColours }), flags);
    await visit(page, [1, 2, 9, 23, 24, 31, 59, 58, 47, 30, 29, 5, 0]);
  });
}

test("numbers some of the frames as the scene does", async () => {
  const { page } = await play(undefined, ["--frames", "17..50"]);
  await visit(page, [49, 18, 41, 40, 17], 17);
});

test("has nowhere to go from a single frame", async () => {
  const { page } = await play(writeScene("still.json", { frames: 1, ids: [] }));
  for (const key of ["ArrowRight", "End", "Space"]) await page.keyboard.press(key);
  await assertShows(page, 0);
  assert.match(await page.locator("#settings").textContent(), /1 frame at/);
});

test("opens 600 frames at 720p, and ends a scrub on the last frame asked for", async () => {
  const ids = Array.from({ length: 60 }, (_, place) => `sprite ${place}`);
  const { page } = await play(writeScene("long.json", { size: [1280, 720], frames: 600, ids }));
  await visit(page, [599, 311, 312, 23]);
  await page.getByRole("slider").evaluate((slider) => {
    for (let index = 500; index >= 100; index--) {
      slider.value = index;
      slider.dispatchEvent(new Event("input"));
    }
  });
  await assertShows(page, 100);
  await page.getByRole("searchbox").fill("sprite 0");
  assert.deepEqual((await rowsOf(page, "#sprites")).map(([name]) => name), ["sprite 0"]);
});

test("steps by keys and buttons, and stops at the ends", async () => {
  const { page } = await play();
  const keys = [["ArrowLeft", 0], ["ArrowRight", 1], ["End", 59], ["ArrowRight", 59], ["ArrowLeft", 58], ["Home", 0]];
  for (const focus of ["#viewport", "#slider"]) {
    for (const [key, frame] of keys) {
      await page.press(focus, key);
      await assertShows(page, frame);
    }
  }
  for (const [button, frame] of [["Next", 1], ["Last", 59], ["Previous", 58], ["First", 0]]) {
    await page.getByRole("button", { name: `${button} frame` }).click();
    await assertShows(page, frame);
  }
});

test("plays and pauses on space", async () => {
  const { page } = await play();
  await page.keyboard.press("Space");
  assert.equal(await page.locator("#play").textContent(), "Pause");
  await page.waitForFunction(() => document.querySelector("#slider").valueAsNumber > 3);
  await page.keyboard.press("Space");
  assert.equal(await page.locator("#play").textContent(), "Play");
  await assertShows(page, Number(await page.getByRole("slider").inputValue()));
});

test("toggles the report's rects, but not while typing", async () => {
  const { page, report } = await play();
  await visit(page, [7]);
  const { erase, draw, present } = report.frames[7];
  for (const [list, rects] of Object.entries({ erase, draw: draw.map(({ rect }) => rect), present })) {
    await page.check(`#show-${list}`);
    assert.deepEqual(await rectsOf(page, `#${list}-rects`), rects);
    await page.keyboard.press(list[0]);
    assert.deepEqual(await rectsOf(page, `#${list}-rects`), []);
  }
  await page.getByRole("searchbox").pressSequentially("e d");
  assert.equal(await page.getByRole("searchbox").inputValue(), "e d");
  assert.equal(await page.isChecked("#show-erase"), false);
});

test("zooms without smoothing, and pans", async () => {
  const { page } = await play(writeScene("scene.json", { manyColours: true }));
  await page.getByLabel("Zoom").selectOption("1");
  await page.keyboard.press("+");
  const screen = page.locator("#screen");
  const { x, y, width, height } = await screen.boundingBox();
  assert.deepEqual([width, height], [320, 240]);

  const small = PNG.sync.read(framePng("out", 0));
  const doubled = new PNG({ width, height });
  for (let pixel = 0; pixel < width * height; pixel++) {
    PNG.bitblt(small, doubled, (pixel % width) >> 1, (pixel / width) >> 1, 1, 1, pixel % width, pixel / width);
  }
  const clip = { x: Math.round(x), y: Math.round(y), width, height };
  assertSamePixels(await page.screenshot({ clip }), PNG.sync.write(doubled), "the zoomed frame");

  await page.getByLabel("Zoom").selectOption("16");
  const before = await screen.boundingBox();
  await page.keyboard.press("Shift+ArrowRight");
  assert.ok((await screen.boundingBox()).x < before.x);
  await page.keyboard.press("0");
  assert.equal(await page.getByLabel("Zoom").inputValue(), "fit");
});

test("charts the chosen counts, marks refreshes and drops, and seeks on a click", async () => {
  const { page, report } = await play(undefined, ["--deadline", "100"]);
  for (const flag of ["refresh", "dropped"]) {
    const flagged = report.frames.filter((entry) => entry[flag]).map(({ frame }) => frame);
    assert.ok(flagged.length > 1);
    assert.deepEqual((await rectsOf(page, `#${flag}-marks`)).map(([x]) => x), flagged);
  }
  await page.getByLabel("erased").check();
  assert.equal(await page.locator("#plot .count-erased").count(), 1);

  const { width } = await page.locator("#chart").boundingBox();
  await page.click("#chart", { position: { x: (width * 41.5) / 60, y: 20 } });
  await assertShows(page, 41);
  assert.equal(await page.locator("#position").textContent(), "Frame 41 (dropped)");
});

test("lists the report's counts, and finds a sprite by pointer or focus", async () => {
  const { page, report } = await play();
  await visit(page, [7]);
  const { pixels, draw } = report.frames[7];
  const rows = await rowsOf(page, "#counts");
  for (const [name, count] of Object.entries(pixels)) {
    const expected = [name, count.toLocaleString("en"), report.totals[name].toLocaleString("en")];
    assert.deepEqual(rows.find((row) => row[0] === name), expected);
  }
  const dearestFirst = [["c", "120", "7,200"], ["b", "108", "6,480"], ["a", "96", "5,760"]];
  assert.deepEqual(await rowsOf(page, "#sprites"), dearestFirst);

  await page.locator("#sprites tr").nth(1).hover();
  assert.deepEqual(await rectsOf(page, "#highlight-rects"), [draw[1].rect]);
  await page.mouse.move(0, 0);
  assert.deepEqual(await rectsOf(page, "#highlight-rects"), []);
  await page.locator("#sprites tr").first().focus();
  assert.deepEqual(await rectsOf(page, "#highlight-rects"), [draw[2].rect]);
});

test("shows hostile names as text", async () => {
  const { page } = await play(writeScene(`${HOSTILE_FILE}.json`, { ids: HOSTILE_NAMES }));
  assert.equal(await page.locator("h1").textContent(), `${HOSTILE_FILE}.json`);
  assert.deepEqual((await rowsOf(page, "#sprites")).map(([name]) => name).sort(), HOSTILE_NAMES.toSorted());
  assert.equal(await page.locator("img").count(), 0);
});
