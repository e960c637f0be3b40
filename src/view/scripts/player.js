// The player page: joins its parts.

import { followAddress, linkTo } from "address.js";
import { Chart } from "chart.js";
import { CountTable } from "counts.js";
import { byId, grouped } from "dom.js";
import { onKeys } from "keys.js";
import { Marks } from "marks.js";
import { Probe } from "probe.js";
import { counts, firstFrame, frameCount, header, isCapture, totals } from "recording.js";
import { Screen } from "screen.js";
import { SpriteTable } from "sprites.js";
import { Transport } from "transport.js";
import { Waste } from "waste.js";
import { followWatch } from "watch.js";
import { centreOf, centreOn, enableZoom } from "zoom.js";

/** In pixels of the page. */
const PAN_STEP = 64;

function describeRun() {
  const { size, fps, buffer, strategy, display, deadline } = header;
  const traits = Object.entries(display).map(([key, value]) => `${key} ${describeValue(value)}`);
  const facts = [
    size.join("×"),
    `${grouped(frameCount)} ${frameCount === 1 ? "frame" : "frames"} at ${fps} fps`,
    ...(isCapture ? [] : [`${buffer} buffer`, `${strategy} strategy`]),
    `display: ${traits.join(", ")}`,
  ];
  if (deadline !== null) facts.push(`deadline ${deadline}`, `${totals.dropped} dropped`);
  return facts.join(" · ");
}

/** @param {unknown} value */
function describeValue(value) {
  if (Array.isArray(value)) return value.join("×");
  return typeof value === "number" ? grouped(value) : JSON.stringify(value);
}

/** @param {number} index */
function describeFrame(index) {
  const kind = counts[index].dropped ? " (dropped)" : counts[index].refreshes ? " (refresh)" : "";
  const description = `Frame ${firstFrame + index}${kind}`;
  byId("kind", HTMLElement).textContent = kind;
  byId("position", HTMLElement).textContent = description;
  byId("screen", HTMLElement).ariaLabel = description;
}

function linkFirstMissed() {
  const frame = String(firstFrame + counts.findIndex(({ missed }) => missed > 0));
  const link = byId("first-missed", HTMLAnchorElement);
  link.textContent = `Missed pixels: ${grouped(totals.missed)}, first on frame ${frame}`;
  link.hidden = false;
  linkTo(link, { frame, playing: "" });
}

const transport = new Transport((index) => screen.show(index));
const marks = new Marks();
const spriteTable = new SpriteTable((sprite) => marks.highlight(sprite));
const waste = "wasted" in totals ? new Waste(() => probe.describe()) : null;
/** @type {Probe} */
const probe = new Probe((sprite) => spriteTable.choose(sprite), (x, y) => waste?.describe(x, y) ?? "");
const chart = new Chart((index) => transport.seek(index));
const countTable = new CountTable((names) => chart.plot(names));
const screen = new Screen((index, frame) => {
  [marks, spriteTable, probe].forEach((part) => part.show(frame));
  [countTable, chart].forEach((part) => part.show(index));
  describeFrame(index);
});

const viewport = byId("viewport", HTMLElement);
enableZoom((resize) => {
  const centre = centreOf(viewport);
  resize();
  centreOn(viewport, centre);
});
onKeys({
  Escape: () => {
    probe.pin(null);
    spriteTable.choose(undefined);
    waste?.choose(-1);
  },
  "Shift+ArrowLeft": () => viewport.scrollBy(-PAN_STEP, 0),
  "Shift+ArrowRight": () => viewport.scrollBy(PAN_STEP, 0),
  "Shift+ArrowUp": () => viewport.scrollBy(0, -PAN_STEP),
  "Shift+ArrowDown": () => viewport.scrollBy(0, PAN_STEP),
});

byId("settings", HTMLElement).textContent = describeRun();
document.body.classList.toggle("no-rects", isCapture && !waste);
byId("player", HTMLElement).ariaBusy = null;
followAddress();
if (totals.missed > 0) linkFirstMissed();
followWatch();
