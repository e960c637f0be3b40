// Reads what `view/player` wrote into the page. Frames are indexed from 0, whatever their numbers in the scene.

import { byId } from "dom.js";

/**
 * @typedef {[x: number, y: number, width: number, height: number]} Rect
 *
 * @typedef {object} Frame
 * @property {Rect[]} erase
 * @property {Rect[]} draw
 * @property {Rect[]} present
 * @property {number[]} sprites For each rect of `draw`, a place in `roster`.
 * @property {ImageBitmap | null} picture Null if nothing changed. The caller closes it.
 * @property {Rect[]} sources The parts of the picture to copy over the frame before.
 * @property {Rect[]} targets Where each goes.
 */

/** @param {string} id */
const readJson = (id) => JSON.parse(byId(id, HTMLScriptElement).text);

/**
 * @type {{size: [number, number], fps: number, range: [number, number], buffer: string, strategy: string,
 *   deadline: number | string | null}}
 */
export const header = readJson("header");

/** @type {{sprite: string, drawn: number}[]} */
export const roster = readJson("roster");

const elements = [...document.scripts].filter((script) => script.className === "frame");

export const frameCount = elements.length;

/** @type {string[]} */
const countNames = readJson("count-names");
/** @type {number[][]} */
const countRows = elements.map((element) => JSON.parse(element.dataset.counts ?? ""));

/** Each count on every frame, by the report's name for it. */
export const counts = Object.fromEntries(
  countNames.map((name, column) => [name, countRows.map((row) => row[column])]),
);

/**
 * Whether a frame's picture covers the view, and so needs none before it.
 * @param {number} index
 */
export const isWhole = (index) => "whole" in elements[index].dataset;

/**
 * @param {number} index
 * @returns {Promise<Frame>}
 */
export async function readFrame(index) {
  /** @type {{png: string, lengths: number[], rects: string, sprites: number[]}} */
  const { png, lengths, rects, sprites } = JSON.parse(elements[index].text);
  const [picture, all] = await Promise.all([
    png ? createImageBitmap(fromBase64(png), { colorSpaceConversion: "none" }) : null,
    unpackRects(fromBase64(rects)),
  ]);
  const [erase, draw, present, sources, targets] = lengths.map((length) => all.splice(0, length));
  return { erase, draw, present, sprites, picture, sources, targets };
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
