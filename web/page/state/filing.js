// Keeps a screen's game or study as it changes: at once for a reload, and then in the library.

import { complain } from "../ui/notices.js";
import { writeEntry } from "./library.js";
import { keep, MOST_KEPT, recall } from "./storage.js";

/** @import { Place, Summary } from "./library.js" */

/** A large study is written only once its edits have paused for so long. */
const PAUSE_MILLIS = 1500;

/** @type {Promise<unknown>} */
let writes = Promise.resolve();
/** The works whose last change would not outlast the page. */
const atRisk = new Set();
addEventListener("beforeunload", (event) => atRisk.size > 0 && event.preventDefault());
/** @type {Set<() => void>} */
const waiting = new Set();

/** Resolves when the library has every change so far. */
export function allFiled() {
  for (const write of waiting) write();
  return writes;
}

/** @typedef {{ place: Place | null, changes: number }} Work */

export class Filing {
  #key;
  /** @type {Work} */
  #work;
  /** What the tab had before a reload. It is empty if that was too large, and is in the library. */
  recalled;
  /** Whether the library has all of that. Pages before the library kept no place. */
  isFiled;

  /** @param {string} key Its name in the tab's storage. */
  constructor(key) {
    const { place = null, isFiled = false, ...recalled } = recall(key) ?? {};
    this.#key = key;
    this.#work = { place, changes: 0 };
    this.recalled = recalled;
    this.isFiled = isFiled;
  }

  get place() {
    return this.#work.place;
  }

  /**
   * Turns to another work. The last one stays in the library.
   *
   * @param {Place | null} place Null for one that is new.
   */
  begin(place) {
    this.#work = { place, changes: 0 };
  }

  /**
   * @param {Summary} summary
   * @param {() => object} bodyOf It may be called later, or not at all.
   * @param {boolean} isChanged Whether the library lacks anything of it.
   */
  keep(summary, bodyOf, isChanged) {
    const work = this.#work;
    const small = summary.moves <= MOST_KEPT ? bodyOf() : null;
    const change = ++work.changes;
    /** @param {boolean} isFiled */
    const keepForReload = (isFiled) => keep(this.#key, { ...small, place: work.place, isFiled });
    const isKept = keepForReload(!isChanged) && small;
    if (!isChanged) return;
    if (!isKept) atRisk.add(work);

    const file = async () => {
      if (change !== work.changes) return;
      work.place = await writeEntry(work.place, summary, small ?? bodyOf());
      if (change !== work.changes) return;
      atRisk.delete(work);
      if (work === this.#work) keepForReload(true);
      navigator.storage?.persist?.();
    };
    const failed = () => {
      atRisk.add(work);
      complain("the browser cannot keep this in the library, so save it as a file");
    };
    const write = () => {
      if (waiting.delete(write)) writes = writes.then(file).catch(failed);
    };
    waiting.add(write);
    if (small) write();
    else setTimeout(write, PAUSE_MILLIS);
  }
}
