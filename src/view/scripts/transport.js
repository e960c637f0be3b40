// Which frame is wanted: the buttons, the slider, the typed number, their keys and the clock.

import { keepInAddress, saveAddress } from "address.js";
import { byId } from "dom.js";
import { onKeys } from "keys.js";
import { firstFrame, frameCount, header } from "recording.js";

export class Transport {
  #slider = byId("slider", HTMLInputElement);
  #field = byId("frame", HTMLInputElement);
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
    this.#field.style.width = `${String(firstFrame + frameCount).length + 3}ch`;
    this.#field.addEventListener("focus", () => this.seek(this.#index));
    ["focus", "click"].forEach((type) => this.#field.addEventListener(type, () => this.#field.select()));
    this.#field.addEventListener("change", () => this.#seekNumber(this.#field.value));

    /** @type {[button: string, key: string, action: () => void][]} */
    const commands = [
      ["first", "Home", () => this.seek(0)],
      ["previous", "ArrowLeft", () => this.seek(this.#index - 1)],
      ["play", " ", () => (this.#request ? this.seek(this.#index) : this.#play())],
      ["next", "ArrowRight", () => this.seek(this.#index + 1)],
      ["last", "End", () => this.seek(frameCount - 1)],
    ];
    for (const [button, key, action] of commands) {
      byId(button, HTMLButtonElement).addEventListener("click", action);
      onKeys({ [key]: action });
    }
    onKeys({ g: () => this.#field.focus() });
    keepInAddress("frame", () => String(firstFrame + this.#index), (number) => this.#seekNumber(number));
    keepInAddress("playing", () => (this.#request ? "yes" : ""), (playing) => playing === "yes" && this.#play());
  }

  /**
   * Pauses on the nearest frame that there is.
   * @param {number} index
   */
  seek(index) {
    this.#pause();
    this.#move(Math.min(Math.max(index, 0), frameCount - 1));
    if (document.activeElement === this.#field) this.#field.select();
    saveAddress();
  }

  /** @param {string} text A frame's number in the scene. */
  #seekNumber(text) {
    const number = Number.parseInt(text.replaceAll(",", ""));
    this.seek(Number.isNaN(number) ? this.#index : number - firstFrame);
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
    saveAddress();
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
    this.#slider.ariaValueText = `Frame ${firstFrame + index}`;
    this.#field.value = String(firstFrame + index);
    this.#onMove(index);
  }
}
