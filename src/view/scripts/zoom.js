// Zooming and panning. One setting holds for every picture on the page.

import { keepInAddress, saveAddress } from "address.js";
import { byId, onDrag } from "dom.js";
import { onKeys } from "keys.js";

const menu = byId("zoom", HTMLSelectElement);

/**
 * Wires up the menu, its keys, and dragging.
 * @param {(resize: () => void) => void} keepingPlace Calls `resize`, and then scrolls to what should stay in sight.
 */
export function enableZoom(keepingPlace) {
  const resize = () => {
    document.body.classList.toggle("zoomed", menu.value !== "fit");
    document.body.style.setProperty("--zoom", menu.value);
  };
  /** @param {number} index */
  const choose = (index) => {
    menu.selectedIndex = Math.min(Math.max(index, 0), menu.length - 1);
    keepingPlace(resize);
    saveAddress();
  };
  const zoomIn = () => choose(menu.value === "fit" ? firstLargerThanFit() : menu.selectedIndex + 1);
  menu.addEventListener("change", () => choose(menu.selectedIndex));
  onKeys({ "+": zoomIn, "=": zoomIn, "-": () => choose(menu.selectedIndex - 1), 0: () => choose(0) });
  keepInAddress("zoom", () => menu.value, (zoom) => choose([...menu.options].findIndex(({ value }) => value === zoom)));

  for (const picture of document.querySelectorAll(".picture")) {
    if (!(picture instanceof HTMLElement)) continue;
    onDrag(picture, ({ movementX, movementY }) => picture.parentElement?.scrollBy(-movementX, -movementY));
  }
}

function firstLargerThanFit() {
  const picture = [...document.querySelectorAll(".picture")].find(({ clientWidth }) => clientWidth > 0);
  const fit = picture ? picture.clientWidth / Number(getComputedStyle(picture).getPropertyValue("--width")) : 0;
  return [...menu.options].findIndex((option) => Number(option.value) > fit || !option.nextElementSibling);
}

/**
 * The point of its picture that is in the middle of a viewport, as fractions of the width and height.
 * @param {Element} viewport
 */
export function centreOf(viewport) {
  return {
    x: (viewport.scrollLeft + viewport.clientWidth / 2) / viewport.scrollWidth,
    y: (viewport.scrollTop + viewport.clientHeight / 2) / viewport.scrollHeight,
  };
}

/**
 * @param {Element} viewport
 * @param {{x: number, y: number}} point As `centreOf` gives it.
 */
export function centreOn(viewport, { x, y }) {
  viewport.scrollTo(
    x * viewport.scrollWidth - viewport.clientWidth / 2,
    y * viewport.scrollHeight - viewport.clientHeight / 2,
  );
}
