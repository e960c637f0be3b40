// The rects over the picture. They are vectors, so their lines stay thin at any zoom and the canvas stays exact.

import { keepTicks } from "address.js";
import { byId, grouped } from "dom.js";
import { onKeys } from "keys.js";
import { LISTS } from "recording.js";

/** @import { Frame, Rect } from "recording.js" */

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
  /** @type {Pick<Frame, "erase" | "draw" | "present" | "owners">} */
  #frame = { erase: [], draw: [], present: [], owners: [] };

  constructor() {
    keepTicks("show", LISTS.map(toggleOf), () => this.#draw());
    LISTS.forEach((list) => onKeys({ [list[0]]: () => toggleOf(list).click() }));
  }

  /** @param {Frame} frame */
  show(frame) {
    this.#frame = frame;
    this.#draw();
  }

  /** @param {number | undefined} sprite A place in `sprites`. */
  highlight(sprite) {
    const { draw, owners } = this.#frame;
    outline("highlight", draw.filter((_, place) => owners[place] === sprite));
  }

  #draw() {
    for (const list of LISTS) {
      const rects = this.#frame[list];
      outline(list, toggleOf(list).checked ? rects : []);
      byId(`${list}-count`, HTMLElement).textContent = grouped(rects.length);
    }
  }
}
