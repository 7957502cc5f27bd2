// Files of many games, which the back end holds for the page. If it has dropped them, or has been
// started again, they are sent once more.

import { t } from "../text/text.js";
import { base64Of, MOST_MEGABYTES } from "../ui/upload.js";
import { ask } from "./engine.js";

/** @import { FilterFields, Position, Shelved } from "./messages" */

/** Small files are sent together, up to so many bytes or files. */
const BATCH = { bytes: 8 << 20, files: 2000 };
const MOST_MEGABYTES_IN_ALL = 400;

export class Shelf {
  #name = `${Date.now()}-${Math.random()}`;
  files;
  #encoding;

  /**
   * @param {File[]} files
   * @param {string | null} encoding
   */
  constructor(files, encoding) {
    const large = files.find((it) => it.size > MOST_MEGABYTES << 20);
    if (large) {
      const cause = t("it is larger than {most} MB", { most: MOST_MEGABYTES });
      throw new Error(t("cannot open {name}: {cause}", { name: large.name, cause }));
    }
    if (files.reduce((sum, it) => sum + it.size, 0) > MOST_MEGABYTES_IN_ALL << 20) {
      const cause = t("it is larger than {most} MB", { most: MOST_MEGABYTES_IN_ALL });
      throw new Error(t("cannot open that: {cause}", { cause }));
    }
    this.files = files;
    this.#encoding = encoding;
  }

  /** @returns {Promise<Shelved>} */
  async send() {
    /** @type {Shelved | null} */
    let shelved = null;
    for (const [at, batch] of batches(this.files).entries()) {
      const files = await Promise.all(
        batch.map(async (it) => ({
          name: it.webkitRelativePath || it.name,
          base64: await base64Of(it),
        })),
      );
      const request = { shelf: this.#name, is_new: at === 0, files, encoding: this.#encoding };
      shelved = (await ask({ type: "shelve", ...request })) ?? lost();
    }
    return shelved ?? lost();
  }

  /**
   * @param {FilterFields} filter
   * @param {Position} position
   */
  explore(filter, position) {
    return this.#surely(() => ask({ type: "explore", shelf: this.#name, filter, position }));
  }

  /** @param {number} number */
  take(number) {
    return this.#surely(() => ask({ type: "take", shelf: this.#name, number }));
  }

  /**
   * @template T
   * @param {() => Promise<T | null>} question
   * @returns {Promise<T>}
   */
  async #surely(question) {
    return (await question()) ?? (await this.send().then(question)) ?? lost();
  }
}

/** @returns {never} */
function lost() {
  throw new Error(t("other tabs have taken the room for these games: try again"));
}

/** @param {File[]} files */
function batches(files) {
  /** @type {File[][]} */
  const all = [];
  let bytes = Infinity;
  for (const file of files) {
    if (bytes + file.size > BATCH.bytes || all[all.length - 1].length === BATCH.files) {
      all.push([]);
      bytes = 0;
    }
    all[all.length - 1].push(file);
    bytes += file.size;
  }
  return all;
}
