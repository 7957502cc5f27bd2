// A game's tree of variations, as it is edited. Libraries are deep and wide, so nothing recurses.

/** @import { Details, GameChoice, Position, PathItem, Study, StudyNode } from "../engine/messages" */

/**
 * @typedef {object} Branch
 * @property {Omit<StudyNode, "parent">} node
 * @property {Branch | null} parent
 * @property {Branch[]} children The main line first.
 */

/** @type {Details} */
export const NO_DETAILS = { names: ["", ""], date: "", event: "", result: "", opening_rule: "" };

/**
 * A study of one line.
 *
 * @param {GameChoice} game
 * @param {PathItem[]} path Its first step is the root, which has no move.
 * @returns {Study}
 */
export function studyOf(game, path, details = NO_DETAILS) {
  return {
    game,
    details,
    nodes: path.map((step, at) => ({ ...step, parent: Math.max(0, at - 1) })),
  };
}

export class Variations {
  /** @param {Study} study */
  constructor({ game, details, nodes }) {
    this.game = game;
    this.details = details;
    /** @type {Branch[]} */
    const branches = [];
    for (const { parent, ...node } of nodes) {
      const branch = { node, parent: branches[parent] ?? null, children: [] };
      branch.parent?.children.push(branch);
      branches.push(branch);
    }
    this.root = branches[0];
    /** Where the file asks to be opened, or else the end of its main line. */
    this.first = branches.find((it) => it.node.is_start) ?? endOf(this.root);
  }

  /** Every branch, each before its children, and main lines first. */
  *branches() {
    const waiting = [this.root];
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      yield next;
      waiting.push(...next.children.toReversed());
    }
  }

  /** @returns {Study} */
  toStudy() {
    const nodes = [];
    const waiting = [{ branch: this.root, parent: 0 }];
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const parent = nodes.push({ ...next.branch.node, parent: next.parent }) - 1;
      for (const branch of next.branch.children.toReversed()) waiting.push({ branch, parent });
    }
    return { game: this.game, details: this.details, nodes };
  }

  /**
   * @param {Branch} branch
   * @returns {Position}
   */
  position(branch) {
    const path = trailOf(branch).map(({ node: { played, colour, setup, turn } }) => ({
      played,
      colour,
      setup,
      turn,
    }));
    return { game: this.game, opening: null, path };
  }

  /**
   * The branch at an address from `addressOf`, or as near to it as there is one.
   *
   * @param {number[]} address
   */
  find(address) {
    return address.reduce((branch, at) => branch.children[at] ?? branch, this.root);
  }
}

/**
 * The branches from the root to this one.
 *
 * @param {Branch} branch
 */
export function trailOf(branch) {
  const trail = [branch];
  for (let it = branch.parent; it; it = it.parent) trail.push(it);
  return trail.reverse();
}

/** @param {Branch} branch */
export function addressOf(branch) {
  return trailOf(branch).flatMap((it) => it.parent?.children.indexOf(it) ?? []);
}

/** @param {Branch} branch */
export function endOf(branch) {
  let end = branch;
  while (end.children.length > 0) end = end.children[0];
  return end;
}

/**
 * The branch after a move. If it is new, it is in the tree only once it is attached.
 *
 * @param {Branch} parent
 * @param {PathItem} step
 * @returns {Branch}
 */
export function childOf(parent, step) {
  const known = parent.children.find(({ node }) => step.played && node.played === step.played);
  return known ?? { node: step, parent, children: [] };
}

/** @param {Branch} branch */
export function isAttached(branch) {
  return branch.parent?.children.includes(branch) ?? true;
}

/** @param {Branch} branch */
export function attach(branch) {
  for (const it of trailOf(branch)) if (!isAttached(it)) it.parent?.children.push(it);
}

/** @param {Branch} branch */
export function detach(branch) {
  branch.parent?.children.splice(branch.parent.children.indexOf(branch), 1);
}

/**
 * Makes the line through a branch the main one.
 *
 * @param {Branch} branch
 */
export function promote(branch) {
  for (const it of trailOf(branch)) {
    detach(it);
    it.parent?.children.unshift(it);
  }
}
