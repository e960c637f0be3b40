import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import { open } from "./browser.js";
import { assertSamePixels, framePng, read, run, start, write } from "./project.js";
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
 * Moves the pointer to a pixel of the view.
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 */
async function pointAt(page, x, y) {
  const box = await page.locator("#screen").boundingBox();
  const zoom = box.width / 160;
  await page.mouse.move(Math.floor(box.x + (x + 0.5) * zoom), Math.floor(box.y + (y + 0.5) * zoom));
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
  await page.locator("#sprites button").first().focus();
  assert.deepEqual(await rectsOf(page, "#highlight-rects"), [draw[2].rect]);
});

test("reads out the pixel under the pointer, and each rect there with its owner", async () => {
  const { page, report } = await play(writeScene("scene.json", { manyColours: true }));
  await visit(page, [7]);
  // Only sprite a is this high up. It moves less than its width in a frame.
  const [[left], [before]] = [7, 6].map((frame) => report.frames[frame].draw[0].rect);
  const { data } = PNG.sync.read(framePng("out", 7));
  const row = (list, x) => `${list} a ${x}, 10 · 8×12 · 96 px`;
  for (const [x, y, rows] of [
    [left, 10, [row("erase", before), row("draw", left), row("present", before), row("present", left)]],
    [before, 12, [row("erase", before), row("present", before)]],
    [159, 119, []],
  ]) {
    await pointAt(page, x, y);
    const colour = data.subarray((y * 160 + x) * 4).toString("hex", 0, 3);
    assert.equal(await page.locator("#pixel").textContent(), `${x}, ${y} #${colour}`);
    assert.deepEqual(await page.locator("#rects-here li").allTextContents(), rows);
  }
});

test("keeps a chosen sprite from frame to frame, however the table is sorted", async () => {
  const { page, report } = await play();
  await page.locator("#by-frame").click();
  await page.getByRole("button", { name: "b", exact: true }).click();
  await page.mouse.move(0, 0);
  await visit(page, [20]);
  assert.deepEqual(await rectsOf(page, "#highlight-rects"), [report.frames[20].draw[1].rect]);

  await pointAt(page, report.frames[20].draw[0].rect[0], 10);
  await page.mouse.down();
  await page.mouse.up();
  await page.keyboard.press("End");
  await assertShows(page, 59);
  assert.deepEqual(await rectsOf(page, "#highlight-rects"), [report.frames[59].draw[0].rect]);
  await page.keyboard.press("Escape");
  assert.deepEqual(await rectsOf(page, "#highlight-rects"), []);
});

test("restores its state on a reload, on Back, and from a link", async () => {
  const { page, report } = await play();
  await visit(page, [12]);
  await page.getByLabel("Zoom").selectOption("4");
  await page.check("#show-draw");
  await page.getByLabel("blitted").uncheck();
  await page.getByLabel("erased").check();
  await page.getByRole("button", { name: "b", exact: true }).click();
  await page.mouse.move(0, 0);

  const assertRestored = async (page) => {
    await assertShows(page, 12);
    assert.equal(await page.getByLabel("Zoom").inputValue(), "4");
    assert.equal((await page.locator("#screen").boundingBox()).width, 640);
    assert.equal((await rectsOf(page, "#draw-rects")).length, 3);
    assert.deepEqual(await rectsOf(page, "#highlight-rects"), [report.frames[12].draw[1].rect]);
    const ticked = await page.locator("#counts :checked").evaluateAll((boxes) => boxes.map(({ value }) => value));
    const plotted = await page.locator("#plot path").evaluateAll((paths) => paths.map((path) => path.classList[0]));
    assert.deepEqual(ticked, ["erased", "screen", "changed"]);
    assert.deepEqual(plotted, ticked.map((name) => `count-${name}`));
  };
  const [address, hash] = await page.evaluate(() => [location.href, location.hash]);
  await page.reload();
  await assertRestored(page);
  write("elsewhere.html", "");
  const away = await open("page.html", { hash, mayLoad: "elsewhere.html" });
  await assertRestored(away);
  // This keeps it out of the back-forward cache, so that Back loads it anew and the browser refills its form.
  await away.evaluate(() => addEventListener("unload", () => {}));
  await away.goto(new URL("elsewhere.html", address).href);
  await away.evaluate(() => void setTimeout(() => history.back()));
  await assertRestored(away);
});

test("puts up with an address that makes no sense", async () => {
  await play();
  const hash = "#frame=1e9x&zoom=3&show=%&chart=__proto__,cost&sprite=nobody&pixel=-1,NaN&sort=up&playing=no";
  await assertShows(await open("page.html", { hash }), 1);
});

test("labels the chart's frames, gives values under the pointer, and links to its peak", async () => {
  const { page, report } = await play(undefined, ["--frames", "17..50"]);
  assert.deepEqual(await page.locator("#axis span").allTextContents(), ["20", "25", "30", "35", "40", "45"]);
  const { width } = await page.locator("#chart").boundingBox();
  await page.hover("#chart", { position: { x: (width * 3.5) / 33, y: 20 } });
  const values = ["blitted", "screen", "changed"].map((name) => {
    return `${name} ${report.frames[3].pixels[name].toLocaleString("en")}`;
  });
  assert.deepEqual(await page.locator("#values > *").allTextContents(), ["Frame 20", ...values]);

  // The camera's one move is the peak.
  await page.check("#show-erase");
  await page.getByRole("link", { name: "Peak" }).click();
  await assertShows(page, 30);
  assert.ok(await page.isChecked("#show-erase"));
  await page.evaluate(() => history.back());
  await assertShows(page, 17);
});

test("goes to a frame that is typed", async () => {
  const { page } = await play();
  await page.keyboard.press("g");
  for (const [typed, frame] of [["40", 40], ["7", 7], ["900", 59]]) {
    await page.keyboard.type(typed);
    await page.keyboard.press("Enter");
    await assertShows(page, frame);
  }
});

test("shows the display, its bytes and its milliseconds when the report has them", async () => {
  const { page, report } = await play(undefined, ["--display", "spi-lcd"]);
  assert.match(await page.locator("#settings").textContent(), /display:.*40,000,000/);
  const rows = await rowsOf(page, "#counts");
  for (const name of ["bytes", "estimated_ms"]) {
    const numbers = [report.frames[0], report.totals].map((counts) => counts[name].toLocaleString("en"));
    assert.deepEqual(rows.find((row) => row[0] === name), [name, ...numbers]);
  }
  assert.equal(await (await play()).page.getByLabel("bytes").count(), 0);
});

test("obeys its keys whichever control was last clicked", async () => {
  const { page } = await play();
  const controls = ["#last", "#show-erase", "#counts input >> nth=0", "#slider", "#frame", "#filter", "#by-run button"];
  for (const control of [...controls, "#sprites button >> nth=0", "#zoom"]) {
    // A menu that is clicked stays open, and has the keys until it is closed.
    await (control === "#zoom" ? page.focus(control) : page.click(control));
    const settings = () => page.locator(":checked").evaluateAll((chosen) => chosen.map(({ value }) => value));
    const before = await settings();
    await page.keyboard.press("Home");
    await page.keyboard.press("ArrowRight");
    await assertShows(page, 1);
    for (const label of ["Pause", "Play"]) {
      await page.keyboard.press("Space");
      assert.equal(await page.locator("#play").textContent(), label, control);
    }
    assert.deepEqual(await settings(), before, control);
  }
  await page.focus("#show-erase");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  assert.ok(await page.isChecked("#show-draw"), "Space still ticks a box that was reached by Tab");
});

test("holds its controls still on a narrow screen", async () => {
  const ids = Array.from({ length: 120 }, (_, place) => `sprite ${place}`);
  run([writeScene("scene.json", { size: [160, 1200], ids }), "--html", "page.html", "--deadline", "30000"]);
  const page = await open("page.html", { width: 390 });
  const layouts = new Set();
  for (const frame of [0, 1, 2, 30, 59]) {
    await page.getByRole("slider").fill(String(frame));
    await page.locator("#position", { hasText: `Frame ${frame}` }).waitFor();
    const places = await page.locator(".stage :is(button, input, select), #chart, #counts input").evaluateAll((all) => {
      return all.map((control) => control.getBoundingClientRect()).map(({ x, y }) => [x, y + scrollY]);
    });
    layouts.add(JSON.stringify(places));
  }
  assert.equal(layouts.size, 1);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("follows --watch on the same frame, and shows a broken save", async () => {
  const watcher = await start([writeScene("live.json"), "--html", "live #1.html", "--watch"], "Watching");
  try {
    const page = await open("live #1.html", { hash: "#frame=20&show=draw", mayLoad: ".html.watch.js" });
    const drawnAt = (x) => page.locator(`#draw-rects[d^="M${x} "]`).waitFor({ state: "attached" });
    await drawnAt(70);
    write("live.json", '{"size": <b>');
    await page.locator("#watch.error", { hasText: "<b>" }).waitFor();
    writeScene("live.json", { shift: 5 });
    await drawnAt(75);
    assert.equal(await page.locator("#position").textContent(), "Frame 20");
    await page.close();
  } finally {
    watcher.kill();
  }
});

test("shows hostile names as text", async () => {
  const { page } = await play(writeScene(`${HOSTILE_FILE}.json`, { ids: HOSTILE_NAMES }));
  assert.equal(await page.locator("h1").textContent(), `${HOSTILE_FILE}.json`);
  assert.deepEqual((await rowsOf(page, "#sprites")).map(([name]) => name).sort(), HOSTILE_NAMES.toSorted());
  assert.equal(await page.locator("img").count(), 0);
});
