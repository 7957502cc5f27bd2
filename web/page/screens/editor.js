// Setting up stones. They go in a node of their own, so the moves before and after stay whole.

import { colourName, t } from "../text/text.js";
import { button, fill, html } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { board, inTurn, setStatus } from "./stage.js";

/** @import { Colour, View } from "../engine/messages" */
/** @import { Branch } from "../state/variations.js" */

/** @typedef {[cell: string, stone: Colour | null]} Edit */

export class Editor {
  element = html("div", { class: "card" });
  /** @type {Colour | null} */
  #tool = "black";
  #change;
  #onDone;

  /**
   * @param {(edits: Edit[], turn?: Colour) => Promise<unknown>} change
   * @param {() => unknown} onDone
   */
  constructor(change, onDone) {
    this.#change = change;
    this.#onDone = onDone;
  }

  /** @param {View} view */
  show(view) {
    const { spots } = view.picture;
    /** @param {number} at */
    const onPick = (at) => {
      const stone = spots[at].stone === this.#tool ? null : this.#tool;
      announce(`${spots[at].name}, ${stone ? colourName(stone) : t("empty")}.`);
      inTurn(() => this.#change([[spots[at].name, stone]]));
    };
    board.show({ picture: view.picture, inHand: this.#tool, onPick });
    setStatus(t("Set up the stones"));

    /** @type {(label: string, tool: Colour | null) => HTMLElement} */
    const tool = (label, tool) => {
      const take = () => {
        this.#tool = tool;
        this.show(view);
      };
      return button(label, take, { "aria-pressed": tool === this.#tool });
    };
    /** @type {(label: string, colour: Colour) => HTMLElement} */
    const turn = (label, colour) =>
      button(label, () => inTurn(() => this.#change([], colour)), {
        "aria-pressed": view.mover === colour,
      });
    /** @type {Edit[]} */
    const clearing = spots.filter((it) => it.stone).map((it) => [it.name, null]);
    fill(
      this.element,
      html(
        "div",
        { class: "row even" },
        tool(t("Black"), "black"),
        tool(t("White"), "white"),
        tool(t("Erase"), null),
        button(t("Clear all"), () => inTurn(() => this.#change(clearing))),
      ),
      html(
        "div",
        { class: "row even" },
        turn(t("{player} to move", { player: t("Black") }), "black"),
        turn(t("{player} to move", { player: t("White") }), "white"),
      ),
      button(t("Done"), this.#onDone, { class: "primary" }),
    );
  }
}

/**
 * The node with the edits made, and the branch that it is for: this one, if it is only a set-up with
 * nothing after it, or else a new one below it.
 *
 * @param {Branch} branch
 * @param {Edit[]} edits
 * @param {Colour} turn
 * @returns {[Branch, Branch["node"]]}
 */
export function edited(branch, edits, turn) {
  if (branch.node.played || branch.children.length > 0) {
    const node = { setup: edits, turn };
    return [{ node, parent: branch, children: [] }, node];
  }
  const cells = [...new Map([...(branch.node.setup ?? []), ...edits])];
  // At the root there is nothing to take off.
  const setup = cells.filter(([, stone]) => stone || branch.parent);
  return [branch, { ...branch.node, setup, turn }];
}
