// From what a person points at or types to a whole move.

import { spotOf } from "../board/spots.js";
import { button, html } from "../ui/dom.js";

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
    "aria-label": "Type a move",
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
    this.#input.placeholder = `Or type a move, like ${example}`;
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
        button(`Place ${it.toUpperCase()}`, () => choose(it), {
          "aria-pressed": it === this.#sign,
        }),
      ),
      view.legal.includes("pass") && button("Pass", () => this.#play("pass")),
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
export function refuseFoul({ picture }, move) {
  if (picture.spots[spotOf(picture, move)]?.is_foul) {
    throw new Error(`${move} is a foul, so black may not play there`);
  }
}
