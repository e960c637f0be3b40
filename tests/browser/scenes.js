// Scenes and pictures that the tests make for themselves.

import { PNG } from "pngjs";
import { write } from "./project.js";

export const HOSTILE_NAMES = [
  "</script><img src=x onerror=alert(1)>",
  "<!--<script>",
  "]]>",
  `"double" 'single' &amp; \\`,
  "line\u2028separator",
  "浪人 رونين 🥷",
  "__proto__",
];

/** Also a legal file name. */
export const HOSTILE_FILE = `<img src=x onerror=alert(1)><!-- ]]> "'&amp;\u2028浪人`;

/**
 * Writes a scene in which sprites cross a tiled ground, and the camera moves once, on frame 30.
 * @param {string} file
 * @param {{size?: number[], frames?: number, ids?: string[], manyColours?: boolean, shift?: number}} options
 *   `manyColours` rules out a palette, and `shift` moves the sprites to the right.
 */
export function writeScene(file, options = {}) {
  const { size = [160, 120], frames = 60, ids = ["a", "b", "c"], manyColours = false, shift = 0 } = options;
  const ground = new PNG({ width: 32, height: 32 });
  const mask = manyColours ? 0xff : 0xc0;
  for (let pixel = 0; pixel < 32 * 32; pixel++) {
    ground.data.set([(pixel * 8) & mask, (pixel >> 2) & mask, 90, 255], pixel * 4);
  }
  const image = manyColours ? "shaded.png" : "flat.png";
  write(image, PNG.sync.write(ground));

  const sheets = { ground: { image } };
  const sprites = ids.map((id, place) => {
    sheets[`box${place}`] = { color: ["#fff", "#f80", "#0cf"][place % 3], size: [8 + place, 12] };
    const x = { keys: [[0, shift], [40 + place, size[0] - 20 + shift]], repeat: "pingpong" };
    return { id, sheet: `box${place}`, x, y: 10 + place * 9 };
  });
  const [backdrop, camera] = [{ sheet: "ground", repeat: true }, { y: { keys: [[29, 0], [30, 3]] } }];
  write(file, JSON.stringify({ size, frames, sheets, backdrop, camera, sprites }));
  return file;
}

/**
 * Writes a dark blue picture with white rects.
 * @param {string} file
 * @param {number[]} size
 * @param {number[][]} rects
 */
export function writePicture(file, [width, height], rects) {
  const picture = new PNG({ width, height });
  picture.data.fill(Buffer.from([20, 30, 90, 255]));
  for (const [x, y, across, down] of rects) {
    for (let row = y; row < y + down; row++) {
      picture.data.fill(255, 4 * (row * width + x), 4 * (row * width + x + across));
    }
  }
  write(file, PNG.sync.write(picture));
}
