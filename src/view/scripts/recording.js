// Reads what `view/player` wrote into the page. Frames are indexed from 0, whatever their numbers in the scene.

import { byId } from "dom.js";

/**
 * @typedef {[x: number, y: number, width: number, height: number]} Rect
 *
 * @typedef {object} Rects
 * @property {Rect[]} erase
 * @property {Rect[]} draw
 * @property {Rect[]} present
 * @property {Rect[]} missed Around each cluster of a capture's missed pixels.
 * @property {number[]} owners For each rect of `draw`, a place in `sprites`.
 * @property {Rect[]} sources The parts of the frame's picture to copy over the frame before.
 * @property {Rect[]} targets Where each goes.
 *
 * @typedef {Rects & {ownerOf: (rect: Rect) => number | undefined, missedPixels: ImageBitmap | null}} Frame
 */

export const LISTS = /** @type {const} */ (["erase", "draw", "present", "missed"]);
/** With three buffers, a frame erases what was drawn this many updates before. */
const UPDATES_BACK = 2;

/** @param {string} id */
const readJson = (id) => JSON.parse(byId(id, HTMLScriptElement).text);

/**
 * @type {{size: [number, number], fps: number, range: [number, number], buffer: string, strategy: string,
 *   display: Record<string, unknown>, deadline: number | string | null}}
 */
export const header = readJson("header");

/** Whether the frames are another engine's. Its labels then stand for sprites, and what it asked for is `draw`. */
export const isCapture = header.strategy === "recorded";

export const firstFrame = header.range[0];

/** @type {{sprite: string, drawn: number}[]} */
export const sprites = readJson("sprite-costs");

/** @type {Record<string, number>} The counts of the run, by the report's names for them. */
export const totals = readJson("totals");

/** @type {{label: string | null, place: Rect, rects: number, idle_rects: number, wasted: number}[]} */
export const waste = readJson("waste");

const elements = [...document.scripts].filter((script) => script.className === "frame");

export const frameCount = elements.length;

/** A capture's first frame has nothing to be judged against. */
const UNJUDGED = { wasted: 0, missed: 0 };

/** @type {Record<string, number>[]} The counts of each frame. */
export const counts = elements.map((element) => ({ ...UNJUDGED, ...JSON.parse(element.dataset.counts ?? "") }));

/**
 * Whether a frame's picture covers the view, and so needs none before it.
 * @param {number} index
 */
export const isWhole = (index) => "whole" in elements[index].dataset;

/**
 * A frame's picture, which the caller closes; or null if nothing changed.
 * @param {number} index
 */
export async function readPicture(index) {
  const { png } = JSON.parse(elements[index].text);
  return png ? decode(png) : null;
}

/** A picture in which each pixel's colour, read as `0xrrggbb`, is how often it was wasted. */
export const readHeat = () => decode(readJson("heat-png"));

/** @param {string} png In base64. */
const decode = (png) => createImageBitmap(fromBase64(png), { colorSpaceConversion: "none" });

/**
 * @param {number} index
 * @returns {Promise<Rects>}
 */
export async function readRects(index) {
  /** @type {{lengths: number[], rects: string, owners: number[]}} */
  const { lengths, rects, owners } = JSON.parse(elements[index].text);
  const all = await unpackRects(fromBase64(rects));
  const [erase, draw, present, sources, targets, missed] = lengths.map((length) => all.splice(0, length));
  return { erase, draw, present, missed, owners, sources, targets };
}

/**
 * A frame's rects. Only those of `draw` are stored with owners, so any other belongs to the sprite that was drawn in
 * just that rect: in this update or, failing that, in those whose traces it may be clearing.
 * @param {number} index
 * @returns {Promise<Frame>}
 */
export async function readFrame(index) {
  const indexes = [index];
  for (let earlier = index - 1; earlier >= 0 && indexes.length <= (isCapture ? 0 : UPDATES_BACK); earlier--) {
    if (!counts[earlier].dropped) indexes.push(earlier);
  }
  const updates = await Promise.all(indexes.map(readRects));
  const [now, ...before] = updates;
  /** @param {Rect} rect */
  const ownerOf = (rect) => {
    if (now.draw.includes(rect)) return now.owners[now.draw.indexOf(rect)];
    if (counts[index].refreshes && !isCapture) return undefined;
    for (const { draw, owners } of now.erase.includes(rect) ? [...before, now] : updates) {
      const same = draw.findLastIndex((drawn) => drawn.every((number, place) => number === rect[place]));
      if (same >= 0) return owners[same];
    }
    return undefined;
  };
  const missedPixels = now.missed.length > 0 ? await decode(JSON.parse(elements[index].text).missed) : null;
  return { ...now, ownerOf, missedPixels };
}

/** @param {string} text */
function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = binary.charCodeAt(place);
  return new Blob([bytes]);
}

/**
 * @param {Blob} packed
 * @returns {Promise<Rect[]>}
 */
async function unpackRects(packed) {
  const inflated = new Response(packed.stream().pipeThrough(new DecompressionStream("deflate")));
  const numbers = new Uint16Array(await inflated.arrayBuffer());
  const length = numbers.length / 4;
  const [x, y, width, height] = [0, 1, 2, 3].map((column) => numbers.subarray(column * length));
  return Array.from({ length }, (_, place) => [x[place], y[place], width[place], height[place]]);
}
