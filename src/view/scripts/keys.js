// The page's keys. They work wherever the focus is, except for what a control there needs.

/** @type {Map<string, () => void>} */
const actions = new Map();
/** Whether the focus got where it is by Tab. Only then is Space meant for the control that has it. */
let hasTabbed = false;

/** @param {Record<string, () => void>} more By `KeyboardEvent.key` (letters in lower case), or as `Shift+End`. */
export function onKeys(more) {
  Object.entries(more).forEach(([key, action]) => actions.set(key, action));
}

/** @param {KeyboardEvent} event */
function actionOf(event) {
  const { key, shiftKey } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return undefined;
  return actions.get(key.length === 1 ? key.toLowerCase() : `${shiftKey ? "Shift+" : ""}${key}`);
}

/** @param {KeyboardEvent} event */
function belongsToControl({ key, target }) {
  if (!(target instanceof Element)) return false;
  if (target.matches("[inputmode=numeric]")) return /^\d$/.test(key);
  if (target instanceof HTMLInputElement && target.type === "search") return target.value !== "" || /^\S$/u.test(key);
  return key === " " && hasTabbed && target.matches("[type=checkbox], button, select, summary");
}

addEventListener("pointerdown", () => (hasTabbed = false));
addEventListener("keydown", (event) => {
  hasTabbed ||= event.key === "Tab";
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  // Firefox lets a menu act on a key even so, unless it has lost the focus.
  if (event.target instanceof HTMLSelectElement) event.target.blur();
  action();
});
// Buttons and checkboxes act when Space comes up.
addEventListener("keyup", (event) => actionOf(event) && event.preventDefault());
