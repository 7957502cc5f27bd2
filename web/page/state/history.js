// Undo and redo for a tree. Every edit touches only the branches of one line, so it is kept as those
// were before and after it.

import { trailOf } from "./variations.js";

/** @import { Branch } from "./variations.js" */

/** @typedef {{ at: Branch, copies: [branch: Branch, copy: Branch][] }} State */

/**
 * @param {Branch[]} branches
 * @param {Branch} at
 * @returns {State}
 */
function stateOf(branches, at) {
  return { at, copies: branches.map((it) => [it, { ...it, children: [...it.children] }]) };
}

/** @param {State} state */
function restore({ at, copies }) {
  for (const [branch, { node, children }] of copies)
    Object.assign(branch, { node, children: [...children] });
  return at;
}

export class History {
  /** @type {{ before: State, after: State, isTyping: boolean }[]} */
  #edits = [];
  /** How many of them are not undone. */
  #done = 0;

  /**
   * @param {Branch} from Where the board was.
   * @param {Branch} to Where it is afterwards.
   * @param {() => unknown} change It may replace the nodes and change the children of the branches
   *   that lead to either.
   * @param {boolean} isTyping Letters that are typed in a row are one edit.
   */
  apply(from, to, change, isTyping = false) {
    const branches = [...new Set([...trailOf(from), ...trailOf(to)])];
    let before = stateOf(branches, from);
    change();
    this.#edits.length = this.#done;
    const last = this.#edits.at(-1);
    if (isTyping && last?.isTyping && last.after.at === from) {
      before = last.before;
      this.#edits.pop();
    }
    this.#done = this.#edits.push({ before, after: stateOf(branches, to), isTyping });
  }

  get canUndo() {
    return this.#done > 0;
  }

  get canRedo() {
    return this.#done < this.#edits.length;
  }

  /** Returns where the board was. */
  undo() {
    return this.canUndo ? restore(this.#edits[--this.#done].before) : null;
  }

  redo() {
    return this.canRedo ? restore(this.#edits[this.#done++].after) : null;
  }
}
