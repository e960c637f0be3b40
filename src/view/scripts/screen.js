// Brings the canvas to a frame.

import { byId } from "dom.js";
import { isWhole, readFrame, readPicture, readRects } from "recording.js";

/** @import { Frame } from "recording.js" */

export class Screen {
  #canvas = byId("screen", HTMLCanvasElement);
  #context = /** @type {CanvasRenderingContext2D} */ (
    this.#canvas.getContext("2d", { alpha: false, willReadFrequently: true })
  );
  #shown = -1;
  #wanted = -1;
  #isBusy = false;
  #onShown;

  /** @param {(index: number, frame: Frame) => void} onShown */
  constructor(onShown) {
    this.#onShown = onShown;
    this.#context.imageSmoothingEnabled = false;
  }

  /**
   * Of the frames that are asked for while one is being decoded, only the last is shown.
   * @param {number} index
   */
  async show(index) {
    this.#wanted = index;
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      while (this.#shown !== this.#wanted) await this.#paint(this.#wanted);
    } finally {
      this.#isBusy = false;
    }
  }

  /** @param {number} index */
  async #paint(index) {
    const steps = [index];
    while (!isWhole(steps[0]) && steps[0] - 1 !== this.#shown) steps.unshift(steps[0] - 1);
    // All are decoded before any is drawn, so the frames on the way never show.
    const [frame, pictures, places] = await Promise.all([
      readFrame(index),
      Promise.all(steps.map(readPicture)),
      Promise.all(steps.map(readRects)),
    ]);
    for (const [step, picture] of pictures.entries()) {
      const { sources, targets } = places[step];
      if (!picture) continue;
      sources.forEach((source, part) => this.#context.drawImage(picture, ...source, ...targets[part]));
      picture.close();
    }
    this.#shown = index;
    this.#onShown(index, frame);
  }
}
