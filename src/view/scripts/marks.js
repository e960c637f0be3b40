// The rects over the picture. They are vectors, so their lines stay thin at any zoom and the canvas stays exact.

import { byId, grouped, onKeys } from "dom.js";

/** @import { Frame, Rect } from "recording.js" */

const LISTS = /** @type {const} */ (["erase", "draw", "present"]);
/** Over this many rects, wide or dashed lines would bury the picture and be slow to paint. */
const CROWD = 500;

/** @param {string} list */
const toggleOf = (list) => byId(`show-${list}`, HTMLInputElement);

/**
 * @param {string} list
 * @param {Rect[]} rects
 */
function outline(list, rects) {
  const shapes = rects.map(([x, y, width, height]) => `M${x} ${y}h${width}v${height}h${-width}z`);
  const path = byId(`${list}-rects`, SVGPathElement);
  path.setAttribute("d", shapes.join(""));
  path.classList.toggle("crowded", rects.length > CROWD);
}

export class Marks {
  /** @type {Pick<Frame, "erase" | "draw" | "present" | "sprites">} */
  #frame = { erase: [], draw: [], present: [], sprites: [] };

  constructor() {
    for (const list of LISTS) {
      toggleOf(list).addEventListener("change", () => this.#draw());
      onKeys({ [list[0]]: () => toggleOf(list).click() });
    }
  }

  /** @param {Frame} frame */
  show(frame) {
    this.#frame = frame;
    this.#draw();
  }

  /** @param {number | undefined} sprite A place in the roster. */
  highlight(sprite) {
    const { draw, sprites } = this.#frame;
    outline("highlight", draw.filter((_, place) => sprites[place] === sprite));
  }

  #draw() {
    for (const list of LISTS) {
      const rects = this.#frame[list];
      outline(list, toggleOf(list).checked ? rects : []);
      byId(`${list}-count`, HTMLElement).textContent = grouped(rects.length);
    }
  }
}
