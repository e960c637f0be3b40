// Which frame is wanted: the buttons, the slider, their keys and the clock.

import { byId, onKeys } from "dom.js";
import { frameCount, header } from "recording.js";

export class Transport {
  #slider = byId("slider", HTMLInputElement);
  #playButton = byId("play", HTMLButtonElement);
  #index = 0;
  /** The pending animation frame; 0 while paused. */
  #request = 0;
  #onMove;

  /** @param {(index: number) => void} onMove */
  constructor(onMove) {
    this.#onMove = onMove;
    this.#slider.max = String(frameCount - 1);
    this.#slider.addEventListener("input", () => this.seek(this.#slider.valueAsNumber));

    /** @type {[button: string, key: string, action: () => void][]} */
    const commands = [
      ["first", "Home", () => this.seek(0)],
      ["previous", "ArrowLeft", () => this.seek(this.#index - 1)],
      ["play", " ", () => (this.#request ? this.#pause() : this.#play())],
      ["next", "ArrowRight", () => this.seek(this.#index + 1)],
      ["last", "End", () => this.seek(frameCount - 1)],
    ];
    for (const [button, key, action] of commands) {
      byId(button, HTMLButtonElement).addEventListener("click", action);
      onKeys({ [key]: action });
    }
  }

  /**
   * Pauses on the nearest frame that there is.
   * @param {number} index
   */
  seek(index) {
    this.#pause();
    this.#move(Math.min(Math.max(index, 0), frameCount - 1));
  }

  /** Loops at the scene's rate, skipping frames if the browser cannot keep up. */
  #play() {
    const [from, start] = [this.#index, performance.now()];
    const tick = () => {
      const elapsed = Math.floor(((performance.now() - start) * header.fps) / 1000);
      this.#move((from + elapsed) % frameCount);
      this.#request = requestAnimationFrame(tick);
    };
    this.#playButton.textContent = "Pause";
    tick();
  }

  #pause() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    this.#playButton.textContent = "Play";
  }

  /** @param {number} index */
  #move(index) {
    this.#index = index;
    this.#slider.valueAsNumber = index;
    this.#slider.ariaValueText = `Frame ${header.range[0] + index}`;
    this.#onMove(index);
  }
}
