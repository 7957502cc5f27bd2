// What the panes share: a position on the board that a person may move in.

import { ask } from "../../engine/engine.js";
import { studyOf } from "../../state/variations.js";
import { t } from "../../text/text.js";
import { button, html } from "../../ui/dom.js";
import { guidesOf } from "../due.js";
import { MoveInput, refuseFoul } from "../move-input.js";
import { board, inTurn } from "../stage.js";

/** @import { Mark } from "../../board/drawing.js" */
/** @import { Position, View } from "../../engine/messages" */
/** @import { Child } from "../../ui/dom.js" */
/** @import { Navigation } from "../stage.js" */

/** @typedef {{ position: Position, view: View }} Seen */

export class Desk {
  /** @type {Seen | null} */
  #seen = null;
  #isOpen = false;
  #input;
  form;

  /** @param {(move: string) => unknown} play */
  constructor(play) {
    /** @param {string} move */
    const checked = (move) => {
      if (!this.#seen || !this.#isOpen) return;
      refuseFoul(this.#seen.view, move);
      return play(move);
    };
    this.#input = new MoveInput(
      (move) => inTurn(() => checked(move)),
      () => {},
    );
    this.#input.reset();
    this.form = this.#input.form;
  }

  /**
   * @param {Seen} seen
   * @param {{ marks?: Mark[], takesMove?: boolean }} options
   */
  show(seen, { marks = [], takesMove = true } = {}) {
    const { view } = seen;
    [this.#seen, this.#isOpen] = [seen, takesMove && !view.ending];
    board.show(
      {
        picture: view.picture,
        guides: guidesOf(view),
        inHand: this.#isOpen ? view.mover : null,
        onPick: (spot) => this.#input.pick(view, spot),
      },
      marks,
    );
  }

  shown() {
    if (!this.#seen) return null;
    const { position, view } = this.#seen;
    return { study: studyOf(position.game, view.path), position };
  }

  /** @param {Navigation} navigation */
  analyseButton(navigation) {
    const analyse = () => {
      const shown = this.shown();
      return shown && navigation.analyse(shown.study);
    };
    return button(t("Analyse this position"), () => inTurn(analyse));
  }
}

/**
 * Refuses moves that cannot be made.
 *
 * @param {Position} start
 * @param {string[]} moves
 * @returns {Promise<Seen>}
 */
export async function lookAfter(start, moves) {
  const position = { ...start, path: [...start.path, ...moves.map((played) => ({ played }))] };
  return { position, view: await ask({ type: "view", position }) };
}

/**
 * The last move in its usual spelling, however it was typed.
 *
 * @param {Seen} seen
 */
export function lastMove({ view }) {
  return view.path.at(-1)?.played ?? "";
}

/**
 * @param {string} id
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(id, headings, rows) {
  /** @type {(tag: "th" | "td", cells: Child[]) => HTMLElement} */
  const row = (tag, cells) => html("tr", {}, ...cells.map((it) => html(tag, {}, it)));
  const body = html("tbody", {}, ...rows.map((it) => row("td", it)));
  const element = html("table", { id }, html("thead", {}, row("th", headings)), body);
  return rows.length > 0 && html("div", { class: "table" }, element);
}
