// The switch that shows which moves win, draw and lose, in a position that can be solved.

import { search } from "../engine/engine.js";
import { setSettings, settings } from "../state/settings.js";
import { t } from "../text/text.js";
import { toggle } from "../ui/controls.js";
import { button, fill, html } from "../ui/dom.js";
import { announce, complain } from "../ui/notices.js";
import { lineMarks, outlookInWords, outlookMarks, rankAt } from "./outcomes.js";

/** @import { Outlooks, Position, View } from "../engine/messages" */

const SOLVING_MILLIS = 4000;
/** Where the last position was not solved, the engine gives its own only so long. */
const GLANCE_MILLIS = 300;

export class SolvedSwitch {
  /** @type {{ position: Position, view: View } | null} */
  #subject = null;
  /** @type {Outlooks | null} */
  #outcomes = null;
  #wasSolved = false;
  /** The rank of the move that is being pointed at, or -1. */
  #pointed = -1;
  #listeners;
  #story = html("p", { id: "story", class: "quiet", "aria-live": "polite" });

  /** @param {{ onChange: () => unknown, onMarks: () => unknown }} listeners */
  constructor(listeners) {
    this.#listeners = listeners;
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
    [this.#outcomes, this.#pointed] = [null, -1];
  }

  /**
   * The engine's move where it must not be weak: a player who has seen "Lose" should then lose.
   *
   * @param {Position} position
   * @param {View} view
   * @returns {Promise<string[] | null>} Empty if the engine is free, and null if it was stopped.
   */
  async winningMoves(position, view) {
    if (!settings.showsOutcomes || !SolvedSwitch.suits(view)) return [];
    const millis = this.#wasSolved ? SOLVING_MILLIS : GLANCE_MILLIS;
    const outcomes = await search({ type: "analyse", position, millis, lines: 1 });
    return outcomes && (outcomes.lines[0]?.result === "win" ? [outcomes.lines[0].line[0]] : []);
  }

  /** Solves the position, if that is wanted and not yet done. */
  async solve() {
    if (!settings.showsOutcomes || !this.#subject || this.#outcomes) return;
    const request = { position: this.#subject.position, millis: SOLVING_MILLIS, lines: 1 };
    const outcomes = await search({ type: "analyse", ...request }).catch(complain);
    if (!outcomes) return;
    [this.#outcomes, this.#wasSolved] = [outcomes, outcomes.is_solved];
    /** @param {string} result */
    const movesThat = (result) => {
      const moves = outcomes.lines.filter((it) => it.result === result).map((it) => it.line[0]);
      return moves.join(", ") || t("none");
    };
    const [win, draw, loss] = ["win", "draw", "loss"].map(movesThat);
    if (outcomes.is_solved)
      announce(t("Win: {win}. Draw: {draw}. Loss: {loss}.", { win, draw, loss }));
    this.#listeners.onChange();
  }

  get #shown() {
    return settings.showsOutcomes && this.#outcomes?.is_solved ? this.#outcomes : null;
  }

  /** @param {(move: string) => boolean} isWanted */
  marks(isWanted) {
    if (!this.#subject || !this.#shown) return [];
    const [{ view }, pointed] = [this.#subject, this.#shown.lines[this.#pointed]];
    return pointed ? lineMarks(view, pointed.line) : outlookMarks(view, this.#shown, isWanted);
  }

  /**
   * @param {number} spot
   * @param {(move: string) => boolean} isWanted
   */
  pointAt(spot, isWanted) {
    if (this.#subject && this.#shown)
      this.#point(rankAt(this.#subject.view, this.#shown, spot, isWanted));
  }

  /** @param {number} rank */
  #point(rank) {
    this.#pointed = rank;
    this.#tell();
    this.#listeners.onMarks();
  }

  #tell() {
    const pointed = this.#shown?.lines[this.#pointed];
    const key = this.#shown
      ? t("What each move comes to, if both sides then play their best. Point at one to see how.")
      : t("There are still too many ways to go on to be sure. Try again later in the game.");
    const story = pointed && `${outlookInWords(pointed)}: ${pointed.line.join(" ")}`;
    fill(this.#story, story ?? (this.#outcomes ? key : t("Working it out…")));
  }

  control() {
    /** @param {boolean} showsOutcomes */
    const change = (showsOutcomes) => {
      setSettings({ showsOutcomes });
      this.#listeners.onChange();
      this.solve();
    };
    this.#tell();
    // A finger cannot point at the board without playing there.
    const chips = (this.#shown?.lines ?? []).map(({ line }, rank) =>
      button(line[0], () => this.#point(rank), { blur: () => this.#point(-1) }),
    );
    return html(
      "div",
      { class: "stack" },
      toggle(t("Show which moves win, draw and lose"), settings.showsOutcomes, change),
      chips.length > 0 && html("div", { id: "solved", class: "chips" }, ...chips),
      settings.showsOutcomes && this.#subject && this.#story,
    );
  }
}
