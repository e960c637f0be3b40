// A capture's waste over the whole run: the heat map, and the table of the worst places.

import { keepInAddress, saveAddress } from "address.js";
import { addRow, byId, grouped, make } from "dom.js";
import { outline } from "marks.js";
import { header, readHeat, waste } from "recording.js";

export class Waste {
  /** @type {Uint32Array | null} How often each pixel was sent for nothing, once that has been read. */
  #times = null;
  #buttons;
  #chosen = -1;

  /** @param {() => void} onRead */
  constructor(onRead) {
    const body = byId("places", HTMLTableSectionElement);
    this.#buttons = waste.map(({ label, place: [x, y, width, height], wasted, idle_rects, rects }, index) => {
      const { row, heading, inFrame: idle, inRun } = addRow(body);
      const place = make("span", "quiet", `${x}, ${y} · ${width}×${height}`);
      idle.textContent = `${grouped(idle_rects)}/${grouped(rects)}`;
      inRun.textContent = grouped(wasted);
      row.addEventListener("click", () => this.choose(index === this.#chosen ? -1 : index));
      for (const type of ["pointerenter", "focusin"]) row.addEventListener(type, () => this.#mark(index));
      for (const type of ["pointerleave", "focusout"]) row.addEventListener(type, () => this.#mark(this.#chosen));
      return heading.appendChild(make("button", "name", label ? `${label} ` : "", place));
    });
    keepInAddress("place", () => String(this.#chosen + 1), (rank) => this.choose(waste[+rank - 1] ? +rank - 1 : -1));
    this.#paint().then(onRead);
  }

  /** @param {number} index -1 for none. */
  choose(index) {
    this.#chosen = index;
    this.#buttons.forEach((button, place) => (button.ariaPressed = String(place === index)));
    this.#mark(index);
    saveAddress();
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  describe(x, y) {
    return this.#times ? `wasted ${grouped(this.#times[y * header.size[0] + x])}×` : "";
  }

  /** @param {number} index */
  #mark(index) {
    outline("place", index < 0 ? [] : [waste[index].place]);
  }

  async #paint() {
    const canvas = byId("heat", HTMLCanvasElement);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.drawImage(await readHeat(), 0, 0);
    const picture = context.getImageData(0, 0, ...header.size);
    const { data } = picture;
    const times = new Uint32Array(data.length / 4).map((_, at) => {
      return (data[4 * at] << 16) | (data[4 * at + 1] << 8) | data[4 * at + 2];
    });
    const most = times.reduce((a, b) => Math.max(a, b), 0);
    times.forEach((count, at) => data.set(colourOf(count / Math.max(most, 1)), 4 * at));
    context.putImageData(picture, 0, 0);
    byId("hottest", HTMLElement).textContent = `${grouped(most)}×`;
    this.#times = times;
  }
}

/**
 * From a faint yellow to a strong red, as in the legend; clear where nothing was wasted.
 * @param {number} share Of the most that any pixel was.
 */
const colourOf = (share) => [255, 220 * (1 - share), 0, share > 0 ? 50 + 120 * share : 0];
