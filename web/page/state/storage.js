// What outlasts a reload. Each tab has its own copy, and a new tab starts from the latest of any.

/** The version of the format is part of each key, so no version overwrites another's. */
const PREFIX = "ainthu.1.";
const STORES = /** @type {const} */ (["sessionStorage", "localStorage"]);
/** This storage has no room for a tree of more nodes, and writing it would stall each move. */
export const MOST_KEPT = 60_000;

/** Whatever would not outlast the page. While there is any, the browser asks before leaving. */
export const atRisk = new Set();

/**
 * @param {string} key
 * @returns {any} What was kept, or null.
 */
export function recall(key) {
  for (const store of STORES) {
    try {
      const text = window[store].getItem(PREFIX + key);
      if (text !== null) return JSON.parse(text);
    } catch {
      // Storage is switched off, or this is not ours.
    }
  }
  return null;
}

/**
 * Says whether it was kept.
 *
 * @param {string} key
 * @param {unknown} value
 */
export function keep(key, value) {
  const text = JSON.stringify(value);
  const kept = STORES.filter((store) => {
    try {
      window[store].removeItem(PREFIX + key);
      window[store].setItem(PREFIX + key, text);
      return true;
    } catch {
      return false;
    }
  });
  if (kept.length > 0) atRisk.delete(key);
  else atRisk.add(key);
  return kept.length > 0;
}

addEventListener("beforeunload", (event) => atRisk.size > 0 && event.preventDefault());
