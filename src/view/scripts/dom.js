// Small helpers over the document.

/**
 * The element that the template must have given this id.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return element;
}

/**
 * Calls the action named by a key, unless the key means something else where it was pressed.
 * @param {Record<string, () => void>} actions By `KeyboardEvent.key`, or as in `Shift+ArrowLeft`.
 */
export function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return;
    const isShiftedName = event.shiftKey && event.key.length > 1;
    const action = actions[isShiftedName ? `Shift+${event.key}` : event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/** @param {KeyboardEvent} event */
function belongsToControl({ key, target }) {
  const controls = key === " " ? "[type=search], [type=checkbox], button, select" : "[type=search]";
  return target instanceof Element && target.matches(controls);
}

/**
 * Calls `move` when the main button goes down on `element`, and at each move until it is let go.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => void} move
 */
export function onDrag(element, move) {
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    move(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (element.hasPointerCapture(event.pointerId)) move(event);
  });
}

/**
 * Adds a table row of a heading and two numbers: the frame's and the run's.
 * @param {HTMLTableSectionElement} body
 */
export function addRow(body) {
  const row = body.insertRow();
  const heading = row.appendChild(Object.assign(document.createElement("th"), { scope: "row" }));
  return { row, heading, inFrame: row.insertCell(), inRun: row.insertCell() };
}

/** Writes a number with commas, as the command line does. */
export const grouped = new Intl.NumberFormat("en").format;
