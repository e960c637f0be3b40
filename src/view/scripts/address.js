// The page's state, kept in its address so that a reload, Back or a link restores it.

/** Browsers refuse a page that rewrites its address more than about 100 times in 10 seconds. */
const [BURST, BURST_MS, LATER_MS] = [40, 10_000, 300];

/** @type {Map<string, {get: () => string, set: (value: string) => void, usual: string}>} */
const parts = new Map();
let recentSaves = 0;
let pendingSave = 0;
let isRestoring = false;

/**
 * Names a part of the state. Its value now is the usual one, which the address leaves out.
 * @param {string} key
 * @param {() => string} get
 * @param {(value: string) => void} set It must put up with any text, since people edit addresses.
 */
export function keepInAddress(key, get, set) {
  parts.set(key, { get, set, usual: get() });
}

/**
 * The same for a group of checkboxes, as a list of the values of those that are ticked.
 * @param {string} key
 * @param {HTMLInputElement[]} boxes
 * @param {(ticked: string[]) => void} onChange
 */
export function keepTicks(key, boxes, onChange) {
  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const changed = () => {
    onChange(ticked());
    saveAddress();
  };
  boxes.forEach((box) => box.addEventListener("change", changed));
  keepInAddress(key, () => ticked().join(), (list) => {
    boxes.forEach((box) => (box.checked = list.split(",").includes(box.value)));
    changed();
  });
}

/**
 * The address of the page as it is, but for `changes`.
 * @param {Record<string, string>} changes
 */
function addressWith(changes = {}) {
  const pairs = new URLSearchParams();
  for (const [key, { get, usual }] of parts) {
    const value = changes[key] ?? get();
    if (value !== usual) pairs.set(key, value);
  }
  return `#${pairs.toString().replaceAll("%2C", ",")}`;
}

/**
 * Makes `link` lead to the page as it is when the link is used, but for `changes`.
 * @param {HTMLAnchorElement} link
 * @param {Record<string, string>} changes
 */
export function linkTo(link, changes) {
  const refresh = () => void (link.href = addressWith(changes));
  Object.assign(link, { onpointerenter: refresh, onfocus: refresh, onclick: refresh });
  refresh();
}

/** Call it when any part has changed. */
export function saveAddress() {
  if (isRestoring) return;
  clearTimeout(pendingSave);
  if (recentSaves >= BURST) pendingSave = setTimeout(saveAddressNow, LATER_MS);
  else saveAddressNow();
}

export function saveAddressNow() {
  const address = addressWith();
  if (address === (location.hash || "#")) return;
  history.replaceState(null, "", address);
  recentSaves++;
  setTimeout(() => recentSaves--, BURST_MS);
}

/** Sets every part from the address, in the order in which they were named, now and whenever it changes. */
export function followAddress() {
  const restore = () => {
    clearTimeout(pendingSave);
    const pairs = new URLSearchParams(location.hash.slice(1));
    isRestoring = true;
    for (const [key, { set, usual }] of parts) set(pairs.get(key) ?? usual);
    isRestoring = false;
  };
  addEventListener("hashchange", restore);
  restore();
}
