// Counts over time. In both of its drawings, frame `n` runs from `x = n` to `n + 1`.

import { linkTo } from "address.js";
import { byId, grouped, make, onDrag } from "dom.js";
import { counts, firstFrame, frameCount, isCapture } from "recording.js";

const HEADROOM = 1.05;
/** The least room for a label of the frame axis, in pixels of the page. */
const TICK_ROOM = 64;

export class Chart {
  #chart = byId("chart", HTMLElement);
  #peakLink = byId("peak", HTMLAnchorElement);
  /** @type {string[]} */
  #names = [];
  #shownIndex = 0;
  /** @type {number | null} */
  #pointedIndex = null;

  /** @param {(index: number) => void} onPick */
  constructor(onPick) {
    onDrag(this.#chart, (event) => onPick(this.#indexAt(event)));
    this.#chart.addEventListener("pointermove", (event) => this.#point(this.#indexAt(event)));
    this.#chart.addEventListener("pointerleave", () => this.#point(null));
    new ResizeObserver(() => labelAxis(this.#chart.clientWidth)).observe(this.#chart);

    byId("plot", SVGSVGElement).setAttribute("viewBox", `0 0 ${frameCount} 1`);
    byId("events", SVGSVGElement).setAttribute("viewBox", `0 0 ${frameCount} 2`);
    markFrames("refresh-marks", "refreshes", 0);
    markFrames("dropped-marks", isCapture ? "missed" : "dropped", 1);
  }

  /** @param {string[]} names The counts to draw. */
  plot(names) {
    // The very first frame paints the whole view, and would flatten the rest.
    const skipped = (firstFrame === 0 || isCapture) && frameCount > 1 ? 1 : 0;
    let peak = { count: 0, name: "", index: 0 };
    for (let index = skipped; index < frameCount; index++) {
      for (const name of names) {
        if (counts[index][name] > peak.count) peak = { count: counts[index][name], name, index };
      }
    }
    this.#names = names;
    this.#peakLink.hidden = peak.count === 0;
    this.#peakLink.textContent = `Peak: ${peak.name} ${grouped(peak.count)} on frame ${firstFrame + peak.index}`;
    linkTo(this.#peakLink, { frame: String(firstFrame + peak.index), playing: "" });
    byId("plot", SVGSVGElement).replaceChildren(...names.map((name) => steps(name, (peak.count || 1) * HEADROOM)));
    this.#point(this.#pointedIndex);
  }

  /** @param {number} index */
  show(index) {
    this.#shownIndex = index;
    byId("cursor", HTMLElement).style.left = centreOf(index);
    this.#point(this.#pointedIndex);
  }

  /** @param {PointerEvent} event */
  #indexAt({ clientX }) {
    const { left, width } = this.#chart.getBoundingClientRect();
    return Math.min(Math.max(Math.floor(((clientX - left) / width) * frameCount), 0), frameCount - 1);
  }

  /** @param {number | null} pointed The frame whose values to give in place of the shown one's. */
  #point(pointed) {
    this.#pointedIndex = pointed;
    const index = pointed ?? this.#shownIndex;
    const values = this.#names.map((name) => make("span", `count-${name}`, `${name} ${grouped(counts[index][name])}`));
    byId("values", HTMLElement).replaceChildren(make("strong", "", `Frame ${firstFrame + index}`), ...values);
    byId("pointed", HTMLElement).style.left = centreOf(index);
  }
}

/** @param {number} index */
const centreOf = (index) => `${(100 * (index + 0.5)) / frameCount}%`;

/**
 * Labels the frames that are multiples of 1, 2, 5, 10, 20 and so on: the first of those that leaves enough room.
 * @param {number} width
 */
function labelAxis(width) {
  const least = Math.max((frameCount * TICK_ROOM) / Math.max(width, TICK_ROOM), 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
  const labels = [];
  for (let frame = Math.ceil(firstFrame / step) * step; frame < firstFrame + frameCount; frame += step) {
    const label = make("span", "", String(frame));
    label.style.left = centreOf(frame - firstFrame);
    labels.push(label);
  }
  byId("axis", HTMLElement).replaceChildren(...labels);
}

/**
 * @param {string} name
 * @param {number} top The count at the top edge.
 */
function steps(name, top) {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  const treads = counts.map((ofFrame) => `V${Math.max(1 - ofFrame[name] / top, -1).toFixed(4)}h1`);
  path.setAttribute("d", `M0 1${treads.join("")}V1`);
  path.setAttribute("class", `count-${name}`);
  return path;
}

/**
 * @param {string} id
 * @param {string} name A count that is 1 on each frame to mark.
 * @param {number} row
 */
function markFrames(id, name, row) {
  const marks = counts.map((ofFrame, index) => (ofFrame[name] ? `M${index} ${row + 0.1}h1v0.8h-1z` : ""));
  byId(id, SVGPathElement).setAttribute("d", marks.join(""));
}
