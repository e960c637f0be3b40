// The table of counts, which also chooses those to chart.

import { keepTicks } from "address.js";
import { addRow, byId, grouped, make } from "dom.js";
import { counts, isCapture, totals } from "recording.js";

/** The counts to list if the run has them, and what each means. */
const MEANINGS = {
  erased: "Pixels copied from the backdrop",
  drawn: "Pixels in the rects of the sprites drawn",
  presented: "Pixels copied to the canvas from the offscreen buffer",
  blitted: "Erased, drawn and presented together",
  screen: "Pixels written to the canvas",
  changed: "Pixels that differ from the frame before: the floor for screen",
  flicker: "Pixels that show neither their old nor their new colour at some point",
  wasted: "Pixels sent, less the changed pixels among them",
  missed: "Pixels that changed outside every rect, which a real screen would leave stale",
  rects: "Rects written to the canvas",
  cost: "Screen, plus the display's price for each rect",
  bytes: "Screen, in bytes on the display's bus",
  estimated_ms: "Milliseconds that the bus would take over the cost: arithmetic, not a measurement",
};
/** What a capture cannot tell of its engine, nor of its display if it has no rects. */
const UNKNOWN = isCapture ? ["erased", "drawn", "presented", "blitted", "flicker"] : [];
if (isCapture && !("wasted" in totals)) UNKNOWN.push("screen", "rects", "cost", "bytes", "estimated_ms");
const CHARTED_AT_FIRST = ["blitted", "screen", "changed"];

export class CountTable {
  #rows = Object.entries(MEANINGS)
    .filter(([name]) => name in totals && !UNKNOWN.includes(name))
    .map(([name, meaning]) => addCount(name, meaning));

  /** @param {(names: string[]) => void} onChoice Told which counts to chart. */
  constructor(onChoice) {
    keepTicks("chart", this.#rows.map(({ box }) => box), onChoice);
  }

  /** @param {number} index */
  show(index) {
    for (const { box, inFrame } of this.#rows) inFrame.textContent = grouped(counts[index][box.value]);
  }
}

/**
 * @param {string} name
 * @param {string} meaning
 */
function addCount(name, meaning) {
  const { row, heading, inFrame, inRun } = addRow(byId("counts", HTMLTableSectionElement));
  const box = make("input", "");
  Object.assign(box, { type: "checkbox", autocomplete: "off", value: name, checked: CHARTED_AT_FIRST.includes(name) });
  Object.assign(row, { className: `count-${name}`, title: meaning });
  heading.append(make("label", "", box, name));
  inRun.textContent = grouped(totals[name]);
  return { box, inFrame };
}
