// Counts over time. In both of its drawings, frame `n` runs from `x = n` to `n + 1`.

import { byId, grouped, onDrag } from "dom.js";
import { counts, frameCount, header } from "recording.js";

/** Room above the peak for its label. */
const HEADROOM = 1.2;

export class Chart {
  /** @param {(index: number) => void} onPick */
  constructor(onPick) {
    const chart = byId("chart", HTMLElement);
    onDrag(chart, ({ clientX }) => {
      const { left, width } = chart.getBoundingClientRect();
      onPick(Math.floor(((clientX - left) / width) * frameCount));
    });
    byId("plot", SVGSVGElement).setAttribute("viewBox", `0 0 ${frameCount} 1`);
    byId("events", SVGSVGElement).setAttribute("viewBox", `0 0 ${frameCount} 2`);
    markFrames("refresh-marks", counts.refreshes, 0);
    markFrames("dropped-marks", counts.dropped, 1);
  }

  /** @param {string[]} names The counts to draw. */
  plot(names) {
    // Frame 0 paints the whole view, and would flatten the rest.
    const skipped = header.range[0] === 0 && frameCount > 1 ? 1 : 0;
    const peak = names.flatMap((name) => counts[name].slice(skipped)).reduce((a, b) => Math.max(a, b), 0);
    byId("peak", HTMLElement).textContent = `Peak${skipped ? " after frame 0" : ""}: ${grouped(peak)}`;
    byId("plot", SVGSVGElement).replaceChildren(...names.map((name) => steps(name, (peak || 1) * HEADROOM)));
  }

  /** @param {number} index */
  show(index) {
    byId("cursor", HTMLElement).style.left = `${(100 * (index + 0.5)) / frameCount}%`;
  }
}

/**
 * @param {string} name
 * @param {number} top The count at the top edge.
 */
function steps(name, top) {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  const treads = counts[name].map((count) => `V${Math.max(1 - count / top, -1).toFixed(4)}h1`);
  path.setAttribute("d", `M0 1${treads.join("")}V1`);
  path.setAttribute("class", `count-${name}`);
  return path;
}

/**
 * @param {string} id
 * @param {number[]} flags 1 for each frame to mark.
 * @param {number} row
 */
function markFrames(id, flags, row) {
  const marks = flags.map((flag, index) => (flag ? `M${index} ${row + 0.1}h1v0.8h-1z` : ""));
  byId(id, SVGPathElement).setAttribute("d", marks.join(""));
}
