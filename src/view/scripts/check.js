// The check page: a frame's three pictures pan together, and zoom in on the pixels that differ.

import { followAddress } from "address.js";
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

/** @param {Element[]} viewports */
function scrollTogether(viewports) {
  let [left, top] = [0, 0];
  for (const leader of viewports) {
    leader.addEventListener("scroll", () => {
      // A follower's own event must not pull the leader back, which would cut a smooth scroll short.
      if (leader.scrollLeft === left && leader.scrollTop === top) return;
      [left, top] = [leader.scrollLeft, leader.scrollTop];
      viewports.filter((viewport) => viewport !== leader).forEach((follower) => follower.scrollTo(left, top));
    });
  }
}

for (const failure of document.querySelectorAll("details")) {
  failure.addEventListener("toggle", () => centreOnBox(failure));
  scrollTogether([...failure.querySelectorAll(".viewport")]);
}

enableZoom((resize) => {
  resize();
  document.querySelectorAll("details[open]").forEach(centreOnBox);
});
followAddress();
