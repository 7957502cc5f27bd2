// Keeps a screen's game or study as it changes: at once for a reload, and then in the library.

import { library } from "../engine/engine.js";
import { fromEngine, t } from "../text/text.js";
import { complain, messageOf } from "../ui/notices.js";
import { atRisk, keep, MOST_KEPT, recall } from "./storage.js";

/** @import { Place, Summary } from "../engine/library" */

/** A large study is written only once its edits have paused for so long. */
const PAUSE_MILLIS = 1500;

/** @type {Promise<unknown>} */
let writes = Promise.resolve();
/** @type {Set<() => void>} */
const waiting = new Set();

/** Resolves when the library has every change so far. */
export function allFiled() {
  for (const write of waiting) write();
  return writes;
}

/**
 * @param {string} id
 * @returns {Promise<{ place: Place, body: any }>}
 */
export async function readEntry(id) {
  const { place, text } = await library.read(id);
  try {
    return { place, body: JSON.parse(text) };
  } catch {
    throw new Error(fromEngine("it is damaged, or was made by a later version"));
  }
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
      work.place = await library.write(work.place, summary, JSON.stringify(small ?? bodyOf()));
      if (change !== work.changes) return;
      atRisk.delete(work);
      if (work === this.#work) keepForReload(true);
    };
    /** @param {unknown} error */
    const failed = (error) => {
      atRisk.add(work);
      complain(
        t("the library cannot keep this, so save it as a file: {cause}", {
          cause: messageOf(error),
        }),
      );
    };
    const write = () => {
      if (waiting.delete(write)) writes = writes.then(file).catch(failed);
    };
    waiting.add(write);
    if (small) write();
    else setTimeout(write, PAUSE_MILLIS);
  }
}
