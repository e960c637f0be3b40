// What is under the pointer: the pixel's place and colour, and each rect there. A click pins the pixel.

import { keepInAddress, saveAddress } from "address.js";
import { byId, grouped, make } from "dom.js";
import { LISTS, header, sprites } from "recording.js";

/** @import { Frame, Rect } from "recording.js" */
/** @typedef {[x: number, y: number]} Pixel */

/** A press that moves further than this, in pixels of the page, is a drag. */
const CLICK_SLACK = 4;

export class Probe {
  #canvas = byId("screen", HTMLCanvasElement);
  /** @type {Frame | null} */
  #frame = null;
  /** @type {Pixel | null} */
  #pointed = null;
  /** @type {Pixel | null} */
  #pinned = null;
  #moreAbout;

  /**
   * @param {(sprite: number | undefined) => void} onClick Told the topmost owner at a pixel that is clicked.
   * @param {(x: number, y: number) => string} moreAbout
   */
  constructor(onClick, moreAbout) {
    this.#moreAbout = moreAbout;
    const picture = byId("picture", HTMLElement);
    let press = { clientX: 0, clientY: 0 };
    picture.addEventListener("pointerdown", (event) => (press = event));
    picture.addEventListener("pointermove", (event) => this.#point(this.#pixelAt(event)));
    picture.addEventListener("pointerleave", () => this.#point(null));
    picture.addEventListener("pointerup", (event) => {
      const moved = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
      if (event.button !== 0 || moved > CLICK_SLACK) return;
      this.pin(this.#pixelAt(event));
      onClick(this.#rectsAt(this.#pinned).findLast(({ owner }) => owner !== undefined)?.owner);
    });
    keepInAddress("pixel", () => this.#pinned?.join() ?? "", (text) => {
      const [x, y] = text.split(",").map((number) => Number.parseInt(number));
      this.pin(inView([x, y]));
    });
  }

  /** @param {Frame} frame */
  show(frame) {
    this.#frame = frame;
    this.describe();
  }

  /** @param {Pixel | null} pixel */
  #point(pixel) {
    this.#pointed = pixel;
    this.describe();
  }

  /** @param {Pixel | null} pixel */
  pin(pixel) {
    this.#pinned = pixel;
    byId("pin", SVGPathElement).setAttribute("d", pixel ? `M${pixel[0] + 0.5} ${pixel[1] + 0.5}h0` : "");
    this.describe();
    saveAddress();
  }

  /** @param {PointerEvent} event */
  #pixelAt({ clientX, clientY }) {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    const x = Math.floor(((clientX - left) * this.#canvas.width) / width);
    const y = Math.floor(((clientY - top) * this.#canvas.height) / height);
    return inView([x, y]);
  }

  /** @param {Pixel | null} pixel */
  #rectsAt(pixel) {
    const frame = this.#frame;
    if (!frame || !pixel) return [];
    return LISTS.flatMap((list) =>
      frame[list].filter((rect) => holds(rect, pixel)).map((rect) => ({ list, rect, owner: frame.ownerOf(rect) })),
    );
  }

  describe() {
    const pixel = this.#pointed ?? this.#pinned;
    const rows = this.#rectsAt(pixel).map(({ list, rect: [x, y, width, height], owner }) => {
      const name = make("span", "name", owner === undefined ? "" : sprites[owner].sprite);
      const numbers = make("span", "quiet", `${x}, ${y} · ${width}×${height} · ${grouped(width * height)} px`);
      return make("li", list, make("span", "list", labelOf(list)), " ", name, " ", numbers);
    });
    byId("rects-here", HTMLElement).replaceChildren(...rows);
    byId("pixel", HTMLElement).replaceChildren(...(pixel ? [`${pixel.join(", ")} `, this.#colourAt(pixel)] : []));
    byId("heat-here", HTMLElement).textContent = pixel ? this.#moreAbout(...pixel) : "";
    const hint = pixel ? "No rect holds this pixel." : "Point at the picture, or click to pin a pixel.";
    byId("probe-hint", HTMLElement).textContent = rows.length ? "" : hint;
  }

  /** @param {Pixel} pixel */
  #colourAt([x, y]) {
    const channels = this.#canvas.getContext("2d")?.getImageData(x, y, 1, 1).data.slice(0, 3) ?? [];
    const colour = `#${Array.from(channels, (level) => level.toString(16).padStart(2, "0")).join("")}`;
    const swatch = make("code", "swatch", colour);
    swatch.style.setProperty("--color", colour);
    return swatch;
  }
}

/** @param {string} list */
const labelOf = (list) => byId(`${list}-label`, HTMLElement).textContent?.toLowerCase() ?? "";

/**
 * @param {Rect} rect
 * @param {Pixel} pixel
 */
const holds = ([left, top, width, height], [x, y]) => x >= left && y >= top && x < left + width && y < top + height;

/** @param {Pixel} pixel */
const inView = (pixel) => (holds([0, 0, ...header.size], pixel) ? pixel : null);
