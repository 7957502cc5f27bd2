// The switch that shows which moves win, draw and lose, in a position that can be solved.

import { search } from "../engine/engine.js";
import { setSettings, settings } from "../state/settings.js";
import { toggle } from "../ui/controls.js";
import { capitalised, html } from "../ui/dom.js";
import { announce, complain } from "../ui/notices.js";
import { outlookMarks } from "./outcomes.js";

/** @import { Outlooks, Position, View } from "../engine/messages" */

const SOLVING_MILLIS = 4000;

export class SolvedSwitch {
  /** @type {{ position: Position, view: View } | null} */
  #subject = null;
  /** @type {Outlooks | null} */
  #outcomes = null;
  #redraw;

  /** @param {() => unknown} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /**
   * The games on a board of stones are far too large.
   *
   * @param {View} view
   */
  static suits(view) {
    return view.picture.look !== "stones";
  }

  /** @param {{ position: Position, view: View } | null} subject Null when no person is to move. */
  follow(subject) {
    this.#subject = subject && SolvedSwitch.suits(subject.view) ? subject : null;
    this.#outcomes = null;
  }

  /** Solves the position, if that is wanted and not yet done. */
  async solve() {
    if (!settings.showsOutcomes || !this.#subject || this.#outcomes) return;
    const request = { position: this.#subject.position, millis: SOLVING_MILLIS, lines: 1 };
    const outcomes = await search({ type: "analyse", ...request }).catch(complain);
    if (!outcomes) return;
    this.#outcomes = outcomes;
    /** @param {string} result */
    const movesThat = (result) => {
      const moves = outcomes.lines.filter((it) => it.result === result).map((it) => it.line[0]);
      return `${capitalised(result)}: ${moves.join(", ") || "none"}.`;
    };
    if (outcomes.is_solved) announce(["win", "draw", "loss"].map(movesThat).join(" "));
    this.#redraw();
  }

  /** @param {(move: string) => boolean} isWanted */
  marks(isWanted) {
    if (!settings.showsOutcomes || !this.#subject || !this.#outcomes?.is_solved) return [];
    return outlookMarks(this.#subject.view, this.#outcomes, isWanted);
  }

  control() {
    /** @param {boolean} showsOutcomes */
    const change = (showsOutcomes) => {
      setSettings({ showsOutcomes });
      this.#redraw();
      this.solve();
    };
    const key = this.#outcomes?.is_solved
      ? "What each move comes to, if both sides then play their best."
      : "There are still too many ways to go on to be sure. Try again later in the game.";
    return html(
      "div",
      {},
      toggle("Show which moves win, draw and lose", settings.showsOutcomes, change),
      settings.showsOutcomes &&
        this.#subject &&
        html("p", { class: "quiet" }, this.#outcomes ? key : "Working it out…"),
    );
  }
}
