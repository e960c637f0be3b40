import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import { open } from "./browser.js";
import { assertSamePixels, read, run, write } from "./project.js";
import { HOSTILE_FILE, HOSTILE_NAMES, writePicture, writeScene } from "./scenes.js";

/** @import { Page } from "playwright-core" */

let checks = 0;

/**
 * Accepts what `writeFiles(false)` writes, and opens the page of the check that fails on what `writeFiles(true)` does.
 * @param {(isChanged: boolean) => string[]} writeFiles Returns the words that name them.
 * @param {{keep?: string, width?: number}} options
 */
async function failingCheck(writeFiles, { keep, width } = {}) {
  const check = ["check", ...writeFiles(false), "--golden", `golden ${checks++}`];
  run([...check, "--update", ...(keep ? ["--keep", keep] : [])]);
  writeFiles(true);
  const result = JSON.parse(run([...check, "--html", "check.html", "--diffs", "diffs", "--json"], 1));
  return { page: await open("check.html", { width }), result };
}

/**
 * Scenes whose sprites move by a pixel, and one that stays.
 * @param {string[]} names
 * @param {Parameters<typeof writeScene>[1]} options
 */
const moved = (names, options) => (isChanged) => [
  writeScene("steady.json", { frames: 1 }),
  ...names.map((name) => writeScene(`${name}.json`, { ...options, shift: Number(isChanged) })),
];

const SPECKS = [[1270, 8], [640, 360], [9, 700]];

/** A 720p shot that gains three single pixels, far apart. */
const specked = (isChanged) => {
  const specks = isChanged ? SPECKS.map(([x, y]) => [x, y, 1, 1]) : [];
  writePicture("specked/title.png", [1280, 720], specks);
  return ["--shots", "specked"];
};

/**
 * @param {Page} page
 * @param {string} selector
 */
const shown = (page, selector) => page.locator(`.pictured:not([hidden]) ${selector}`);

test("shows verdicts, the command, and the three pictures side by side", async () => {
  const { page, result } = await failingCheck(moved(["moved"], { frames: 3 }));
  assert.deepEqual(await page.locator(".scene h2").allTextContents(), ["moved", "steady"]);
  assert.deepEqual(await page.locator(".verdict").allTextContents(), ["Failed", "Passed"]);
  assert.equal(await page.locator("#accept").textContent(), result.accept);
  assert.match(await page.locator(".notice").textContent(), /--tolerate-pixels/);

  for (const frame of [0, 1]) {
    const places = [];
    for (const [pane, kind] of ["expected", "actual", "diff"].entries()) {
      const image = shown(page, "img").nth(pane);
      const png = Buffer.from((await image.getAttribute("src")).split(",")[1], "base64");
      assertSamePixels(png, read(`diffs/moved/frame_000${frame}.${kind}.png`), kind);
      assert.equal(await image.evaluate((image) => image.decode().then(() => image.naturalWidth)), 160);
      places.push(await image.boundingBox());
    }
    assert.ok(places[0].x < places[1].x && places[1].x < places[2].x && places[0].y === places[2].y);
    await page.keyboard.press("ArrowRight");
  }
});

test("gives hundreds of failures one heading, with its pictures first, and says why some have none", async () => {
  const { page } = await failingCheck(moved(["long"], { frames: 200, ids: ["hero"] }), { keep: "0..120" });
  const headings = await page.locator(".cause h3").allTextContents();
  assert.equal(headings[0], "frames 0 to 119: hero");
  assert.match(headings[1], /^frames 120 to 199: /);
  assert.ok((await shown(page, "img").first().boundingBox()).y < 400);
  const reasons = await page.locator(".unpictured").allTextContents();
  assert.match(reasons[0], /No pictures for 70 more: .*first 50/);
  assert.match(reasons[1], /No pictures: .*--keep/);
  await page.locator("summary").first().click();
  assert.equal(await page.locator("li:visible").count(), 120);
});

test("marks single pixels at Fit on 720p, and goes to each by key", async () => {
  const { page } = await failingCheck(specked);
  const box = await shown(page, ".actual img").boundingBox();
  const screen = PNG.sync.read(await page.screenshot());
  for (const [x, y] of SPECKS) {
    const [left, top] = [box.x + (x * box.width) / 1280, box.y + (y * box.height) / 720].map(Math.round);
    let yellow = 0;
    for (let at = 0; at < 13 * 13; at++) {
      const start = 4 * ((top - 6 + Math.floor(at / 13)) * screen.width + left - 6 + (at % 13));
      yellow += screen.data[start] > 200 && screen.data[start + 1] > 180 && screen.data[start + 2] < 80;
    }
    assert.ok(yellow >= 12, `${yellow} pixels mark ${x}, ${y}`);
  }

  await page.getByLabel("Zoom").selectOption("16");
  for (const [key, place] of [["n", 0], ["n", 1], ["n", 2], ["n", 0], ["p", 2]]) {
    await page.keyboard.press(key);
    const [x, y] = SPECKS[place];
    assert.equal(await shown(page, ".spot").textContent(), `Place ${place + 1} of 3: 1×1 at ${x}, ${y}.`);
    const picture = await shown(page, ".actual img").boundingBox();
    const window = await shown(page, ".actual .viewport").boundingBox();
    const [left, top] = [picture.x + 16 * x - window.x, picture.y + 16 * y - window.y];
    assert.ok(left >= 0 && left < window.width && top >= 0 && top < window.height);
  }
});

test("flips expected and actual in place, and pans the pictures together", async () => {
  const { page } = await failingCheck(specked);
  await page.getByLabel("Zoom").selectOption("8");
  await shown(page, ".viewport").last().evaluate((viewport) => viewport.scrollTo(300, 200));
  await page.waitForFunction(() => document.querySelector(".viewport").scrollLeft === 300);

  const places = [];
  for (const name of ["Expected", "Actual", "Expected"]) {
    await page.keyboard.press("f");
    assert.equal(await shown(page, "img:visible").getAttribute("alt"), name);
    places.push(await shown(page, "img:visible").boundingBox());
  }
  assert.deepEqual(places, [places[0], places[0], places[0]]);
  await page.reload();
  assert.equal(await shown(page, "img:visible").getAttribute("alt"), "Expected");
});

test("shows pictures of two sizes at one scale", async () => {
  const { page } = await failingCheck((isChanged) => {
    writePicture("resized/icon.png", isChanged ? [40, 10] : [20, 30], []);
    return ["--shots", "resized"];
  });
  await page.getByLabel("Zoom").selectOption("2");
  const sizes = await shown(page, "img").evaluateAll((all) => all.map(({ width, height }) => [width, height]));
  assert.deepEqual(sizes, [[40, 60], [80, 20], [80, 60]]);
});

test("copies the command by keyboard, and warns of what accepting will not mend", async () => {
  const { page, result } = await failingCheck((isChanged) => {
    const scene = JSON.parse(read(writeScene("dear.json", { frames: 2, shift: Number(isChanged) })));
    write("dear.json", JSON.stringify({ ...scene, budget: isChanged ? { frame: { drawn: 1 } } : {} }));
    return ["dear.json"];
  });
  assert.match(await page.locator(".accept .notice").textContent(), /still fail on a budget/);
  assert.ok(!result.accept.includes("check.html"));
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.locator("#copied", { hasText: "Copied" }).waitFor();
  await page.evaluate(() => document.body.appendChild(document.createElement("textarea")).focus());
  await page.keyboard.press("Control+v");
  assert.equal(await page.locator("textarea").inputValue(), result.accept);
});

for (const width of [1280, 390]) {
  test(`never covers the focus with its tools, at ${width} px`, async () => {
    const { page } = await failingCheck(moved(["one", "two", "three"], { frames: 2 }), { width });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await page.locator("summary").last().focus();
    while (await page.evaluate(() => document.activeElement.closest(".scene") !== null)) {
      const [focus, tools] = [await page.locator(":focus").boundingBox(), await page.locator("#tools").boundingBox()];
      assert.ok(focus.y >= tools.y + tools.height, JSON.stringify({ focus, tools }));
      await page.keyboard.press("Shift+Tab");
    }
  });
}

test("shows hostile names as text", async () => {
  const ids = HOSTILE_NAMES.slice(0, 3);
  const { page, result } = await failingCheck(moved([HOSTILE_FILE], { frames: 1, ids }));
  assert.equal(await page.locator(".failed h2").textContent(), HOSTILE_FILE);
  assert.equal(await page.locator("#accept").textContent(), result.accept);
  const said = await page.locator(".pictured").textContent();
  assert.ok(ids.every((id) => said.includes(id)));
  assert.equal(await page.locator("img").count(), 3);
});
