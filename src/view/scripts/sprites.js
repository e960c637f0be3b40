// The table of pixels drawn by sprite, and which sprite is chosen.

import { keepInAddress, saveAddress } from "address.js";
import { addRow, byId, grouped, make } from "dom.js";
import { sprites } from "recording.js";

/** @import { Frame } from "recording.js" */

/** More rows would slow playing down. The filter reaches the other sprites. */
const MOST_ROWS = 50;

export class SpriteTable {
  #body = byId("sprites", HTMLTableSectionElement);
  #filter = byId("filter", HTMLInputElement);
  #byFrame = byId("by-frame", HTMLTableCellElement);
  /** Rows are filled anew and never replaced, so that they keep the pointer and the focus. */
  #rows = sprites.slice(0, MOST_ROWS).map((_, place) => this.#addRow(place));
  #dearestInRun = [...sprites.keys()].sort((a, b) => sprites[b].drawn - sprites[a].drawn);
  #drawnInFrame = sprites.map(() => 0);
  /** @type {number[]} The sprite in each row. */
  #listed = [];
  /** @type {number | undefined} */
  #chosen;
  /** @type {number | undefined} A sprite, not a row: rows change places from frame to frame. */
  #pointed;
  #onHighlight;

  /** @param {(sprite: number | undefined) => void} onHighlight Told which sprite is pointed at, or else chosen. */
  constructor(onHighlight) {
    this.#onHighlight = onHighlight;
    this.#filter.addEventListener("input", () => this.#changed());
    this.#filter.addEventListener("keydown", ({ key }) => key === "Enter" && this.#filter.blur());
    this.#byFrame.addEventListener("click", () => this.#sortBy("frame"));
    byId("by-run", HTMLTableCellElement).addEventListener("click", () => this.#sortBy("run"));

    keepInAddress("filter", () => this.#filter.value, (text) => (this.#filter.value = text));
    keepInAddress("sort", () => (this.#byFrame.ariaSort ? "frame" : "run"), (column) => this.#sortBy(column));
    keepInAddress("sprite", () => sprites[this.#chosen ?? -1]?.sprite ?? "", (name) => {
      const found = sprites.findIndex(({ sprite }) => sprite === name);
      this.choose(name === "" || found < 0 ? undefined : found);
    });
  }

  /** @param {Frame} frame */
  show({ draw, owners }) {
    this.#drawnInFrame.fill(0);
    draw.forEach(([, , width, height], place) => (this.#drawnInFrame[owners[place]] += width * height));
    this.#fill();
  }

  /** @param {number | undefined} sprite */
  choose(sprite) {
    this.#chosen = sprite;
    this.#changed();
  }

  /** @param {number} place */
  #addRow(place) {
    const { row, heading, inFrame, inRun } = addRow(this.#body);
    const button = heading.appendChild(make("button", "name"));
    row.addEventListener("click", () => {
      const sprite = this.#listed[place];
      this.#pointed = undefined;
      this.choose(sprite === this.#chosen ? undefined : sprite);
    });
    for (const type of ["pointerenter", "focusin"]) row.addEventListener(type, () => this.#point(this.#listed[place]));
    for (const type of ["pointerleave", "focusout"]) row.addEventListener(type, () => this.#point(undefined));
    return { row, button, inFrame, inRun };
  }

  /** @param {string} column */
  #sortBy(column) {
    this.#byFrame.ariaSort = column === "frame" ? "descending" : null;
    byId("by-run", HTMLTableCellElement).ariaSort = column === "frame" ? null : "descending";
    this.#changed();
  }

  #changed() {
    this.#fill();
    saveAddress();
  }

  #fill() {
    const wanted = this.#filter.value.toLowerCase();
    const listed = this.#dearestInRun.filter((sprite) => sprites[sprite].sprite.toLowerCase().includes(wanted));
    if (this.#byFrame.ariaSort) listed.sort((a, b) => this.#drawnInFrame[b] - this.#drawnInFrame[a]);
    this.#listed = listed.slice(0, MOST_ROWS);

    this.#rows.forEach(({ row, button, inFrame, inRun }, place) => {
      row.hidden = place >= listed.length;
      if (row.hidden) return;
      const sprite = listed[place];
      button.textContent = sprites[sprite].sprite;
      button.ariaPressed = String(sprite === this.#chosen);
      inFrame.textContent = grouped(this.#drawnInFrame[sprite]);
      inRun.textContent = grouped(sprites[sprite].drawn);
    });
    byId("sprites-shown", HTMLElement).textContent =
      this.#chosen === undefined
        ? `${this.#listed.length} of ${grouped(sprites.length)} listed. Click one to follow it.`
        : `Following ${sprites[this.#chosen].sprite}: ${grouped(this.#drawnInFrame[this.#chosen])} in this frame.`;
    this.#point(this.#pointed);
  }

  /** @param {number | undefined} sprite */
  #point(sprite) {
    this.#pointed = sprite;
    this.#onHighlight(sprite ?? this.#chosen);
  }
}
