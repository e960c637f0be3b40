// The table of pixels drawn by sprite.

import { addRow, byId, grouped } from "dom.js";
import { roster } from "recording.js";

/** @import { Frame } from "recording.js" */

/** More rows would slow playing down. The filter reaches the other sprites. */
const MOST_ROWS = 50;

export class SpriteTable {
  #body = byId("sprites", HTMLTableSectionElement);
  #filter = byId("filter", HTMLInputElement);
  #byFrame = byId("by-frame", HTMLTableCellElement);
  /** Rows are filled anew and never replaced, so that they keep the pointer and the focus. */
  #rows = roster.slice(0, MOST_ROWS).map(() => addRow(this.#body));
  #dearestInRun = [...roster.keys()].sort((a, b) => roster[b].drawn - roster[a].drawn);
  #drawnInFrame = roster.map(() => 0);
  /** @type {number[]} The sprite in each row. */
  #listed = [];
  #pointedRow = -1;
  #onPoint;

  /** @param {(sprite: number | undefined) => void} onPoint Told which sprite has the pointer or the focus. */
  constructor(onPoint) {
    this.#onPoint = onPoint;
    this.#filter.addEventListener("input", () => this.#fill());
    const columns = [this.#byFrame, byId("by-run", HTMLTableCellElement)];
    for (const chosen of columns) {
      chosen.addEventListener("click", () => {
        columns.forEach((column) => (column.ariaSort = column === chosen ? "descending" : null));
        this.#fill();
      });
    }
    this.#rows.forEach(({ row, heading }, place) => {
      row.tabIndex = 0;
      heading.className = "name";
      for (const type of ["pointerenter", "focus"]) row.addEventListener(type, () => this.#point(place));
      for (const type of ["pointerleave", "blur"]) row.addEventListener(type, () => this.#point(-1));
    });
  }

  /** @param {Frame} frame */
  show({ draw, sprites }) {
    this.#drawnInFrame.fill(0);
    draw.forEach(([, , width, height], place) => (this.#drawnInFrame[sprites[place]] += width * height));
    this.#fill();
  }

  #fill() {
    const wanted = this.#filter.value.toLowerCase();
    const listed = this.#dearestInRun.filter((sprite) => roster[sprite].sprite.toLowerCase().includes(wanted));
    if (this.#byFrame.ariaSort) listed.sort((a, b) => this.#drawnInFrame[b] - this.#drawnInFrame[a]);
    this.#listed = listed.slice(0, MOST_ROWS);

    this.#rows.forEach(({ row, heading, inFrame, inRun }, place) => {
      row.hidden = place >= listed.length;
      if (row.hidden) return;
      heading.textContent = roster[listed[place]].sprite;
      inFrame.textContent = grouped(this.#drawnInFrame[listed[place]]);
      inRun.textContent = grouped(roster[listed[place]].drawn);
    });
    byId("sprites-shown", HTMLElement).textContent =
      `${this.#listed.length} of ${grouped(roster.length)} listed. Point at one to find it.`;
    this.#point(this.#pointedRow);
  }

  /** @param {number} row -1 for none. */
  #point(row) {
    this.#pointedRow = row;
    this.#onPoint(this.#listed[row]);
  }
}
