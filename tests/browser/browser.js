// Chromium or Firefox, as RONIN_BROWSER says, for each test file that imports this.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach } from "node:test";
import { chromium, firefox } from "playwright-core";
import { addressOf } from "./project.js";

/** @param {string} name */
const onPath = (name) =>
  process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find(fs.existsSync) ?? assert.fail(`${name} is not on PATH`);

// The channel has Playwright drive a stock Firefox by WebDriver BiDi. Version 1.66 sends it a command that Debian's
// Firefox lacks, which is why package.json pins an older one.
const LAUNCHERS = {
  chromium: () => chromium.launch({ executablePath: onPath("chromium"), args: ["--disable-gpu", "--disable-quic"] }),
  firefox: () => firefox.launch({ executablePath: onPath("firefox-esr"), channel: "moz-firefox" }),
};
const browser = await LAUNCHERS[process.env.RONIN_BROWSER ?? "chromium"]();

/** @type {string[]} What no page may do: log an error, open a dialog or load anything. */
const faults = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});
after(() => browser.close());

/**
 * @param {string} file
 * @param {{width?: number, hash?: string, mayLoad?: string}} options `mayLoad` is the one other file that it may.
 */
export async function open(file, { width = 1280, hash = "", mayLoad } = {}) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const address = addressOf(file);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => {
    faults.push(`a dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  page.on("request", (request) => {
    const [url] = request.url().split(/[#?]/);
    if (url !== address && !url.startsWith("data:") && !(mayLoad && url.endsWith(mayLoad))) faults.push(url);
  });
  await page.goto(address + hash);
  return page;
}
