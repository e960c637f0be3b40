// Under `--watch`, reloads the page when it has been written again. A page on a disk may not fetch, but it may run a
// script, so the command keeps one beside it that says how things stand.

import { saveAddressNow } from "address.js";
import { byId } from "dom.js";

const POLL_MS = 200;
/** When the command has stopped. It may be started again. */
const IDLE_POLL_MS = 900;

/** @param {HTMLElement} banner Its `data-run` is when this page's run began. */
function follow(banner) {
  addEventListener("ronin-watch", (event) => {
    /** @type {{run: number, error: string | null}} */
    const { run, error } = /** @type {CustomEvent} */ (event).detail;
    say(banner, error ?? "Watching for changes.", error !== null);
    if (run <= Number(banner.dataset.run)) return;
    banner.dataset.run = String(run);
    saveAddressNow();
    location.reload();
  });

  const poll = () => {
    const script = document.createElement("script");
    script.src = `${location.pathname}.watch.js?${Date.now()}`;
    /** @param {number} delay */
    const again = (delay) => {
      script.remove();
      setTimeout(poll, delay);
    };
    script.addEventListener("load", () => again(POLL_MS));
    script.addEventListener("error", () => {
      say(banner, "No longer watching.", false);
      again(IDLE_POLL_MS);
    });
    document.head.append(script);
  };
  poll();
}

/**
 * @param {HTMLElement} banner
 * @param {string} text
 * @param {boolean} isError
 */
function say(banner, text, isError) {
  // Writing the same text again would drop a selection in it.
  if (banner.textContent !== text) banner.textContent = text;
  banner.classList.toggle("error", isError);
}

export function followWatch() {
  if (document.getElementById("watch")) follow(byId("watch", HTMLElement));
}
