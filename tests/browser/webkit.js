// WebKit, through the WebDriver server of WebKitGTK, which Playwright cannot drive. It needs a display.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { setTimeout } from "node:timers/promises";

const PATIENCE_MS = 30_000;
/** The codes that WebDriver gives to keys with no character. */
export const KEYS = { end: "\uE010", left: "\uE012", enter: "\uE007" };

/**
 * Asks until the answer is not falsy.
 * @template T
 * @param {() => Promise<T>} ask
 */
export async function until(ask) {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await setTimeout(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
  return assert.fail(`timed out on ${ask}`);
}

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function launchWebKit() {
  const port = await freePort();
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });
  const send = async (path, body, method = "POST") => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    assert.ok(response.ok, JSON.stringify(value));
    return value;
  };
  let session;
  try {
    await until(() => send("/status", undefined, "GET").catch(() => false));
    session = `/session/${(await send("/session", { capabilities: {} })).sessionId}`;
    await send(`${session}/window/rect`, { width: 1280, height: 900 });
  } catch (error) {
    driver.kill();
    throw error;
  }
  const act = (type, actions) => send(`${session}/actions`, { actions: [{ type, id: type, actions }] });
  return {
    open: (url) => send(`${session}/url`, { url }),
    reload: () => send(`${session}/refresh`, {}),
    evaluate: (code, ...args) => send(`${session}/execute/sync`, { script: `return (${code})(...arguments)`, args }),
    type: (keys) => act("key", [...keys].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value })))),
    pointAt: (x, y) => act("pointer", [{ type: "pointerMove", x, y }]),
    close: () => send(session, undefined, "DELETE").finally(() => driver.kill()),
  };
}
