// From what a person points at or types to a whole move.

import { spotOf } from "../board/spots.js";
import { fromEngine, t } from "../text/text.js";
import { button, html } from "../ui/dom.js";
import { board } from "./stage.js";

/** @import { Mark } from "../board/drawing.js" */
/** @import { Colour, View } from "../engine/messages" */

export class MoveInput {
  /** The mark to place, where either may be. */
  #sign = "x";
  /** The stone that is to slide, as in `d4-`. */
  #lifted = "";
  #redraw;
  #play;
  #input = html("input", {
    id: "typed",
    "aria-label": t("Type a move"),
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  /** A box to type a move in. */
  form = html("form", { submit: (event) => this.#submit(event) }, this.#input);

  /**
   * @param {(move: string) => unknown} play
   * @param {() => unknown} redraw
   */
  constructor(play, redraw) {
    this.#play = play;
    this.#redraw = redraw;
  }

  /** @param {string} example How a move is written. */
  reset(example = "h8") {
    this.#lifted = "";
    this.#input.placeholder = t("Or type a move, like {example}", { example });
  }

  /**
   * Takes in hand the mark or the stone that a move needs, so that pointing at its cell makes it.
   *
   * @param {string} move
   */
  takeUp(move) {
    this.#sign = move.split("=")[1] ?? this.#sign;
    this.#lifted = move.match(/^[a-z]\d+-/)?.[0] ?? "";
  }

  /**
   * @param {View} view
   * @returns {Colour}
   */
  piece(view) {
    if (!choosesSign(view)) return view.mover;
    return this.#sign === "x" ? "black" : "white";
  }

  /**
   * @param {View} view
   * @param {number} spot
   */
  pick(view, spot) {
    const { name, stone } = view.picture.spots[spot];
    if (name.endsWith("-")) {
      this.#lifted = name === this.#lifted ? "" : name;
      this.#redraw();
    } else if (!stone) {
      this.#play(this.#lifted + name + (name.endsWith("=") ? this.#sign : ""));
    }
  }

  /**
   * The stone that is lifted, and where it may go.
   *
   * @param {View} view
   * @returns {Mark[]}
   */
  marks({ picture, legal }) {
    if (!this.#lifted) return [];
    const slides = legal.filter((move) => move.startsWith(this.#lifted));
    /** @type {Mark[]} */
    const dots = slides.map((move) => ({ spot: spotOf(picture, move), kind: "dot" }));
    return [{ spot: spotOf(picture, this.#lifted), kind: "ring" }, ...dots];
  }

  /**
   * Whether a move is of the mark in hand, or of the stone that is lifted.
   *
   * @param {string} move
   */
  holds(move) {
    return move.includes("=") ? move.endsWith(this.#sign) : move.startsWith(this.#lifted);
  }

  /** @param {View} view */
  buttons(view) {
    /** @param {string} sign */
    const choose = (sign) => {
      this.#sign = sign;
      this.#redraw();
    };
    const signs = choosesSign(view) ? ["x", "o"] : [];
    return [
      ...signs.map((it) =>
        button(t("Place {mark}", { mark: it.toUpperCase() }), () => choose(it), {
          "aria-pressed": it === this.#sign,
        }),
      ),
      view.legal.includes("pass") && button(t("Pass"), () => this.#play("pass")),
    ];
  }

  /** @param {Event} event */
  #submit(event) {
    event.preventDefault();
    const move = this.#input.value.trim().toLowerCase();
    this.#input.value = "";
    if (move) this.#play(move);
  }
}

/** @param {View} view */
function choosesSign(view) {
  return view.picture.spots[0].name.endsWith("=");
}

/**
 * A foul can be played, and loses, but no person means to.
 *
 * @param {View} view
 * @param {string} move
 */
export function refuseFoul({ picture, fouls }, move) {
  const foul = fouls.find(({ cell }) => cell === move);
  if (!foul || !picture.spots[spotOf(picture, move)].is_foul) return;
  board.explain(
    foul.lines.map((line) => ({
      kind: "foul-line",
      from: spotOf(picture, line[0]),
      to: spotOf(picture, line[line.length - 1]),
    })),
  );
  const values = {
    move,
    kind: fromEngine(foul.kind),
    lines: foul.lines.map((it) => it.join("-")).join(", "),
  };
  throw new Error(t("{move} is a foul: black may make no {kind} ({lines})", values));
}
