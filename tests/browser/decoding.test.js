// Our PNG and APNG writers, held to a decoder that shares no code with them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./browser.js";
import { framePng, read, run, write } from "./project.js";
import { writeScene } from "./scenes.js";

const [WIDTH, HEIGHT, FRAMES] = [157, 93, 40];
/** Where a PNG gives its colour type. */
const COLOUR_TYPE = 25;

/**
 * Runs in the page.
 * @param {string} file A PNG or APNG in base64.
 * @returns {Promise<string[]>} Each frame as RGB24 in base64.
 */
async function decodeFrames(file) {
  const data = Uint8Array.from(atob(file), (character) => character.charCodeAt(0));
  const decoder = new ImageDecoder({ data, type: "image/png" });
  await Promise.all([decoder.tracks.ready, decoder.completed]);
  const frames = [];
  for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack.frameCount; frameIndex++) {
    const { image } = await decoder.decode({ frameIndex });
    const context = new OffscreenCanvas(image.displayWidth, image.displayHeight).getContext("2d");
    context.drawImage(image, 0, 0);
    image.close();
    const rgba = context.getImageData(0, 0, context.canvas.width, context.canvas.height).data;
    const rgb = rgba.filter((_, place) => place % 4 < 3);
    frames.push(btoa(Array.from(rgb, (byte) => String.fromCharCode(byte)).join("")));
  }
  return frames;
}

/**
 * @param {Buffer[]} files
 * @param {Buffer} raw What their frames must be, end to end.
 */
async function assertDecodeTo(files, raw) {
  write("blank.html", "");
  const page = await open("blank.html");
  const frames = [];
  for (const file of files) frames.push(...(await page.evaluate(decodeFrames, file.toString("base64"))));
  assert.equal(frames.length, FRAMES);
  const length = WIDTH * HEIGHT * 3;
  frames.forEach((pixels, frame) => {
    const expected = raw.subarray(frame * length, (frame + 1) * length);
    assert.ok(Buffer.from(pixels, "base64").equals(expected), `frame ${frame} differs`);
  });
}

for (const [kind, colourType] of [["palette", 3], ["RGB", 2]]) {
  for (const effort of ["fast", "small"]) {
    test(`the browser decodes ${effort} ${kind} frames and their APNG to the raw bytes`, async () => {
      const scene = writeScene("scene.json", { size: [WIDTH, HEIGHT], frames: FRAMES, manyColours: kind === "RGB" });
      const raw = run([scene, "--raw", "--out", "out", "--apng", "all.png", "--png", effort]);
      const stills = Array.from({ length: FRAMES }, (_, frame) => framePng("out", frame));
      // A small file is of whichever kind turns out smaller.
      if (effort === "fast") assert.equal(stills[0][COLOUR_TYPE], colourType);
      await assertDecodeTo(stills, raw);
      await assertDecodeTo([read("all.png")], raw);
    });
  }
}
