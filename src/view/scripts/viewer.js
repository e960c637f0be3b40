// The pictures of one cause. It shows one failure's at a time, pans the three together, and marks where they differ.

import { make } from "dom.js";
import { centreOn } from "zoom.js";

/** @typedef {[x: number, y: number, width: number, height: number]} Spot */

export class Viewer {
  #cause;
  #all;
  #shown = 0;
  /** @type {Spot[]} */
  #spots = [];
  /** The spot that was gone to; -1 for none. */
  #spot = -1;

  /** @param {Element} cause */
  constructor(cause) {
    this.#cause = cause;
    this.#all = [...cause.querySelectorAll(".pictured")];
    this.#all.forEach((pictured) => scrollTogether([...pictured.querySelectorAll(".viewport")]));
    cause.querySelector(".earlier")?.addEventListener("click", () => this.step(-1));
    cause.querySelector(".later")?.addEventListener("click", () => this.step(1));
    this.step(0);
  }

  /** @param {number} by How many failures to move on, or back. */
  step(by) {
    this.#shown = Math.min(Math.max(this.#shown + by, 0), this.#all.length - 1);
    this.#all.forEach((pictured, place) => pictured.toggleAttribute("hidden", place !== this.#shown));
    this.#cause.querySelector(".stepper span")?.replaceChildren(`${this.#shown + 1} of ${this.#all.length}`);
    this.#spots = JSON.parse(this.#all[this.#shown].getAttribute("data-spots") ?? "[]");
    this.#cause.querySelectorAll(".mark").forEach((mark) => mark.remove());
    this.#find(".picture").forEach((picture) => picture.append(...this.#spots.map(markOf)));
    this.#select(-1);
    this.centre();
  }

  /**
   * Goes to the next spot, or the one before, and returns whether there was one.
   * @param {1 | -1} by
   */
  goToSpot(by) {
    const wanted = this.#spot < 0 && by < 0 ? this.#spots.length - 1 : this.#spot + by;
    this.#select(wanted < this.#spots.length ? wanted : -1);
    if (this.#spot < 0) return false;
    this.#cause.scrollIntoView({ block: "nearest" });
    this.centre();
    return true;
  }

  /** Scrolls the pictures to the spot that was gone to, or else the first. */
  centre() {
    const [x, y, width, height] = this.#spots[Math.max(this.#spot, 0)] ?? [0, 0, 0, 0];
    for (const viewport of this.#find(".viewport")) {
      const [across, down] = ["--width", "--height"].map((name) => getComputedStyle(viewport).getPropertyValue(name));
      centreOn(viewport, { x: (x + width / 2) / Number(across), y: (y + height / 2) / Number(down) });
    }
  }

  /** @param {number} spot */
  #select(spot) {
    this.#spot = spot;
    for (const picture of this.#find(".picture")) {
      picture.querySelectorAll(".mark").forEach((mark, place) => mark.classList.toggle("current", place === spot));
    }
    const count = this.#spots.length;
    const [x, y, width, height] = this.#spots[spot] ?? [];
    const all = `${count} ${count === 1 ? "place differs" : "places differ"}.`;
    const one = `Place ${spot + 1} of ${count}: ${width}×${height} at ${x}, ${y}.`;
    this.#find(".spot")[0].textContent = spot < 0 ? all : one;
  }

  /** @param {string} selector */
  #find(selector) {
    return this.#all[this.#shown].querySelectorAll(selector);
  }
}

/** @param {Spot} spot */
function markOf([x, y, width, height]) {
  const mark = make("div", "mark");
  mark.style.cssText = `--x: ${x}; --y: ${y}; --w: ${width}; --h: ${height}`;
  return mark;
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
