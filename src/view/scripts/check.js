// The check page: a frame's three pictures pan together, and zoom in on the pixels that differ.

import { centreOn, enableZoom } from "zoom.js";

/** @param {Element} failure */
function centreOnBox(failure) {
  for (const viewport of failure.querySelectorAll(".viewport")) {
    const style = getComputedStyle(viewport);
    /** @param {string} name */
    const read = (name) => Number(style.getPropertyValue(name));
    centreOn(viewport, {
      x: (read("--box-x") + read("--box-width") / 2) / read("--width"),
      y: (read("--box-y") + read("--box-height") / 2) / read("--height"),
    });
  }
}

for (const failure of document.querySelectorAll("details")) {
  failure.addEventListener("toggle", () => centreOnBox(failure));
  const viewports = [...failure.querySelectorAll(".viewport")];
  for (const leader of viewports) {
    const followers = viewports.filter((viewport) => viewport !== leader);
    leader.addEventListener("scroll", () => {
      followers.forEach((follower) => follower.scrollTo(leader.scrollLeft, leader.scrollTop));
    });
  }
}

enableZoom((resize) => {
  resize();
  document.querySelectorAll("details[open]").forEach(centreOnBox);
});
