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
 * A new element. Strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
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
