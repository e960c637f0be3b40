// The player page: joins its parts.

import { Chart } from "chart.js";
import { CountTable } from "counts.js";
import { byId, grouped, onKeys } from "dom.js";
import { Marks } from "marks.js";
import { counts, frameCount, header } from "recording.js";
import { Screen } from "screen.js";
import { SpriteTable } from "sprites.js";
import { Transport } from "transport.js";
import { centreOf, centreOn, enableZoom } from "zoom.js";

/** In pixels of the page. */
const PAN_STEP = 64;

function describeRun() {
  const { size, fps, buffer, strategy, deadline } = header;
  const facts = [
    size.join("×"),
    `${grouped(frameCount)} ${frameCount === 1 ? "frame" : "frames"} at ${fps} fps`,
    `${buffer} buffer`,
    `${strategy} strategy`,
  ];
  if (deadline !== null) facts.push(`deadline ${deadline}`, `${counts.dropped.filter(Boolean).length} dropped`);
  return facts.join(" · ");
}

/** @param {number} index */
function describeFrame(index) {
  const kind = counts.dropped[index] ? " (dropped)" : counts.refreshes[index] ? " (refresh)" : "";
  return `Frame ${header.range[0] + index}${kind}`;
}

const marks = new Marks();
const spriteTable = new SpriteTable((sprite) => marks.highlight(sprite));
const chart = new Chart((index) => transport.seek(index));
const countTable = new CountTable((names) => chart.plot(names));
const screen = new Screen((index, frame) => {
  marks.show(frame);
  spriteTable.show(frame);
  countTable.show(index);
  chart.show(index);
  byId("position", HTMLElement).textContent = describeFrame(index);
  byId("screen", HTMLElement).ariaLabel = describeFrame(index);
});
const transport = new Transport((index) => screen.show(index));

const viewport = byId("viewport", HTMLElement);
enableZoom((resize) => {
  const centre = centreOf(viewport);
  resize();
  centreOn(viewport, centre);
});
onKeys({
  "Shift+ArrowLeft": () => viewport.scrollBy(-PAN_STEP, 0),
  "Shift+ArrowRight": () => viewport.scrollBy(PAN_STEP, 0),
  "Shift+ArrowUp": () => viewport.scrollBy(0, -PAN_STEP),
  "Shift+ArrowDown": () => viewport.scrollBy(0, PAN_STEP),
});

byId("settings", HTMLElement).textContent = describeRun();
byId("player", HTMLElement).ariaBusy = null;
transport.seek(0);
