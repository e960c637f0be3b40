import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./browser.js";
import { read, run } from "./project.js";
import { HOSTILE_FILE, HOSTILE_NAMES, writeScene } from "./scenes.js";

/**
 * Accepts some scenes, moves their sprites by a pixel, and opens the page of the check that then fails.
 * @param {string[]} names
 * @param {Parameters<typeof writeScene>[1]} options
 */
async function failingCheck(names, options) {
  const scenes = names.map((name) => writeScene(`${name}.json`, options));
  const check = ["check", writeScene("steady.json", { frames: 2 }), ...scenes, "--golden", "golden"];
  run([...check, "--update"]);
  scenes.forEach((scene) => writeScene(scene, { ...options, shift: 1 }));
  const result = JSON.parse(run([...check, "--html", "check.html", "--diffs", "diffs", "--json"], 1));
  return { page: await open("check.html"), result };
}

test("shows verdicts, the command, and the three pictures side by side", async () => {
  const { page, result } = await failingCheck(["moved"], { frames: 3 });
  assert.deepEqual(await page.locator(".scene h2").allTextContents(), ["moved", "steady"]);
  assert.deepEqual(await page.locator(".verdict").allTextContents(), ["Failed", "Passed"]);
  assert.equal(await page.locator("#accept").textContent(), result.accept);
  assert.match(await page.locator(".notice").textContent(), /--tolerate-pixels/);

  const places = [];
  for (const [pane, kind] of ["expected", "actual", "diff"].entries()) {
    const image = page.locator("details[open] img").nth(pane);
    const saved = read(`diffs/moved/frame_0000.${kind}.png`);
    assert.equal(await image.getAttribute("src"), `data:image/png;base64,${saved.toString("base64")}`);
    assert.equal(await image.evaluate((image) => image.decode().then(() => image.naturalWidth)), 160);
    places.push(await image.boundingBox());
  }
  assert.ok(places[0].x < places[1].x && places[1].x < places[2].x && places[0].y === places[2].y);
});

test("zooms in on the marked box, and pans the pictures together", async () => {
  const { page, result } = await failingCheck(["moved"], { frames: 3 });
  await page.getByLabel("Zoom").selectOption("8");
  const [image, mark, viewport] = ["img", ".box", ".viewport"].map((part) => page.locator(`details[open] ${part}`));
  assert.equal(await image.first().evaluate((image) => getComputedStyle(image).imageRendering), "pixelated");

  const [picture, box, window] = await Promise.all([image, mark, viewport].map((part) => part.first().boundingBox()));
  assert.deepEqual(
    [box.x - picture.x, box.y - picture.y, box.width, box.height].map(Math.round),
    result.scenes.find(({ name }) => name === "moved").failures[0].box.map((length) => length * 8),
  );
  assert.ok(box.y >= window.y && box.y + box.height <= window.y + window.height);

  await viewport.last().evaluate((viewport) => viewport.scrollTo(300, 200));
  await page.waitForFunction(() => document.querySelector(".viewport").scrollLeft === 300);
  assert.deepEqual(await viewport.evaluateAll((all) => all.map(({ scrollTop }) => scrollTop)), [200, 200, 200]);
});

test("lists hundreds of failures, and opens one in each scene", async () => {
  const { page, result } = await failingCheck(["one", "two"], { frames: 200 });
  const failures = result.scenes.flatMap((scene) => scene.failures).length;
  assert.ok(failures >= 400);
  assert.equal(await page.locator("li").count(), failures);
  assert.equal(await page.locator("details[open]").count(), 2);
  await page.locator("summary").last().click();
  assert.ok(await page.locator("img").last().isVisible());
});

test("shows hostile names as text", async () => {
  // A failure names at most six sprites.
  const ids = HOSTILE_NAMES.slice(0, 6);
  const { page, result } = await failingCheck([HOSTILE_FILE], { frames: 1, ids });
  assert.equal(await page.locator(".failed h2").textContent(), HOSTILE_FILE);
  assert.equal(await page.locator("#accept").textContent(), result.accept);
  const named = await page.locator("summary code").allTextContents();
  assert.deepEqual(named.slice(0, ids.length).sort(), ids.toSorted());
  assert.equal(await page.locator("img").count(), 3);
});
