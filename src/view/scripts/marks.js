// The rects over the picture. They are vectors, so their lines stay thin at any zoom and the canvas stays exact.

import { keepTicks } from "address.js";
import { byId, grouped } from "dom.js";
import { onKeys } from "keys.js";
import { LISTS, header, isCapture } from "recording.js";

/** @import { Frame, Rect } from "recording.js" */

/** Over this many rects, wide or dashed lines would bury the picture and be slow to paint. */
const CROWD = 500;
/** Of the view's longer side: a few pixels of the page at Fit. */
const GAP = 1 / 150;

/**
 * @param {string} list
 * @param {Rect[]} rects
 */
export function outline(list, rects) {
  const shapes = rects.map(([x, y, width, height]) => `M${x} ${y}h${width}v${height}h${-width}z`);
  const path = byId(`${list}-rects`, SVGPathElement);
  path.setAttribute("d", shapes.join(""));
  path.classList.toggle("crowded", rects.length > CROWD);
}

export class Marks {
  #toggles = [...byId("layers", HTMLElement).querySelectorAll("input")];
  /** @type {Frame | null} */
  #frame = null;

  constructor() {
    keepTicks("show", this.#toggles, () => this.#draw());
    for (const toggle of this.#toggles) {
      onKeys({ [toggle.getAttribute("aria-keyshortcuts") ?? ""]: () => toggle.click() });
    }
  }

  /** @param {Frame} frame */
  show(frame) {
    this.#frame = frame;
    this.#draw();
    if (!isCapture) return;
    const context = byId("missed", HTMLCanvasElement).getContext("2d");
    context?.clearRect(0, 0, ...header.size);
    if (frame.missedPixels) context?.drawImage(frame.missedPixels, 0, 0);
    frame.missedPixels?.close();
  }

  /** @param {number | undefined} sprite A place in `sprites`. */
  highlight(sprite) {
    const frame = this.#frame;
    outline("highlight", frame?.draw.filter((_, place) => frame.owners[place] === sprite) ?? []);
  }

  #draw() {
    for (const { value, checked } of this.#toggles) {
      const list = LISTS.find((known) => known === value);
      if (!list || !this.#frame) continue;
      const rects = list === "missed" ? this.#frame.missed.map(standingOff) : this.#frame[list];
      outline(list, checked ? rects : []);
      byId(`${list}-count`, HTMLElement).textContent = grouped(rects.length);
    }
  }
}

/**
 * A mark around missed pixels must hide none of them, and show even one.
 * @param {Rect} rect
 * @returns {Rect}
 */
function standingOff([x, y, width, height]) {
  const gap = Math.ceil(Math.max(...header.size) * GAP);
  return [x - gap, y - gap, width + 2 * gap, height + 2 * gap];
}
