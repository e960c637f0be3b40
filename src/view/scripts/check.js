// The check page: joins its parts.

import { followAddress, keepInAddress, keepTicks, saveAddress } from "address.js";
import { byId } from "dom.js";
import { onKeys } from "keys.js";
import { Viewer } from "viewer.js";
import { enableZoom } from "zoom.js";

const causes = [...document.querySelectorAll(".cause")].filter((cause) => cause.querySelector(".pictured"));
const viewers = causes.map((cause) => new Viewer(cause));
const views = [...document.querySelectorAll("input")].filter(({ name }) => name === "view");
/** The cause that keys act on: the last that was gone to, clicked or focused. */
let current = 0;

/** @param {1 | -1} by */
function goToDifference(by) {
  for (let tried = 0; viewers.length > 0 && tried <= viewers.length; tried++) {
    if (viewers[current].goToSpot(by)) return;
    current = (current + by + viewers.length) % viewers.length;
  }
}

const chosenView = () => views.find(({ checked }) => checked)?.value ?? "all";
const flip = () => chooseView(chosenView() === "expected" ? "actual" : "expected");

/** @param {string} wanted */
function chooseView(wanted) {
  const radio = views.find(({ value }) => value === wanted) ?? views[0];
  radio.checked = true;
  document.body.dataset.view = radio.value;
  const isOneView = radio.value !== "all";
  if (document.body.classList.contains("one-view") !== isOneView) {
    keepingPlace(() => document.body.classList.toggle("one-view", isOneView));
  }
  saveAddress();
}

/**
 * Holds the first cause that is in sight where it is, though those above it change their height.
 * @param {() => void} resize
 */
function keepingPlace(resize) {
  const inSight = causes.find((cause) => cause.getBoundingClientRect().bottom > innerHeight / 3);
  const topOf = () => inSight?.getBoundingClientRect().top ?? 0;
  const top = topOf();
  resize();
  scrollBy(0, topOf() - top);
  viewers.forEach((viewer) => viewer.centre());
}

async function copyCommand() {
  const command = byId("accept", HTMLElement);
  getSelection()?.selectAllChildren(command);
  let said = "Copied";
  try {
    await navigator.clipboard.writeText(command.textContent ?? "");
  } catch {
    // A page that is served over plain HTTP, or inside a frame, gets no clipboard.
    said = "Selected: press Ctrl+C";
  }
  byId("copied", HTMLElement).textContent = said;
}

causes.forEach((cause, place) => {
  ["pointerdown", "focusin"].forEach((type) => cause.addEventListener(type, () => (current = place)));
});
views.forEach((radio) => radio.addEventListener("change", () => chooseView(radio.value)));
byId("flip", HTMLButtonElement).addEventListener("click", flip);
byId("next-spot", HTMLButtonElement).addEventListener("click", () => goToDifference(1));
document.getElementById("copy")?.addEventListener("click", copyCommand);

const marks = byId("marks", HTMLInputElement);
onKeys({
  n: () => goToDifference(1),
  p: () => goToDifference(-1),
  f: flip,
  a: () => chooseView("all"),
  m: () => marks.click(),
  ArrowLeft: () => viewers[current]?.step(-1),
  ArrowRight: () => viewers[current]?.step(1),
});

const tools = byId("tools", HTMLElement);
const measureTools = () => document.documentElement.style.setProperty("--tools-height", `${tools.offsetHeight}px`);
new ResizeObserver(measureTools).observe(tools);
// Firefox leaves a control where it is if any of it is in sight, though the rest is under the tools.
addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && target.matches(".scene :focus-visible")) target.scrollIntoView({ block: "nearest" });
});

enableZoom(keepingPlace);
keepInAddress("view", chosenView, chooseView);
keepTicks("marks", [marks], () => {});
followAddress();
