// The table of counts, which is also the chart's legend.

import { addRow, byId, grouped } from "dom.js";
import { counts } from "recording.js";

/** The counts to list, and what each means. */
const MEANINGS = {
  erased: "Pixels copied from the backdrop",
  drawn: "Pixels in the rects of the sprites drawn",
  presented: "Pixels copied to the canvas from the offscreen buffer",
  blitted: "Erased, drawn and presented together",
  screen: "Pixels written to the canvas",
  changed: "Pixels that differ from the frame before: the floor for screen",
  flicker: "Pixels that show neither their old nor their new colour at some point",
  rects: "Rects written to the canvas",
  cost: "Screen, plus the display's price for each rect",
};
const CHARTED_AT_FIRST = ["blitted", "screen", "changed"];

export class CountTable {
  #rows = Object.entries(MEANINGS).map(([name, meaning]) => addCount(name, meaning));

  /** @param {(names: string[]) => void} onChoice Told which counts to chart, now and at each change. */
  constructor(onChoice) {
    const report = () => onChoice(this.#rows.filter(({ box }) => box.checked).map(({ name }) => name));
    this.#rows.forEach(({ box }) => box.addEventListener("change", report));
    report();
  }

  /** @param {number} index */
  show(index) {
    for (const { name, inFrame } of this.#rows) inFrame.textContent = grouped(counts[name][index]);
  }
}

/**
 * @param {string} name
 * @param {string} meaning
 */
function addCount(name, meaning) {
  const { row, heading, inFrame, inRun } = addRow(byId("counts", HTMLTableSectionElement));
  const box = document.createElement("input");
  Object.assign(box, { type: "checkbox", checked: CHARTED_AT_FIRST.includes(name) });
  Object.assign(row, { className: `count-${name}`, title: meaning });
  heading.appendChild(document.createElement("label")).append(box, name);
  inRun.textContent = grouped(counts[name].reduce((sum, count) => sum + count));
  return { name, box, inFrame };
}
