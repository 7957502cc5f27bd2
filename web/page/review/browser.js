// Steps through a reviewed game. It needs no engine, so `review --html` is made of it too.

import { clamp } from "../board/geometry.js";
import { spotOf } from "../board/spots.js";
import { button, capitalised, counted, fill, html, percent, revealCurrent } from "../ui/dom.js";
import { stepper } from "../ui/stepper.js";
import { drawGraph } from "./graph.js";

/** @import { Board } from "../board/board.js" */
/** @import { Mark } from "../board/drawing.js" */
/** @import { Colour, MoveReview, Reviewed } from "../engine/messages" */

const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??", "missed-win": "??", foul: "??" };

/**
 * @param {number} chance
 * @param {string} result
 */
export function chanceInWords(chance, result) {
  return result === "unknown" ? percent(chance) : `a proved ${result}`;
}

/** @param {Reviewed} reviewed */
export function titleOf({ names, game, moves }) {
  const players = names.filter(Boolean).join(" and ");
  const board = `${game.rule} ${game.flags.size?.replace("x", "×")}, ${counted(moves.length, "move")}`;
  return players ? `${players}: ${board}` : capitalised(board);
}

export class ReviewBrowser {
  /** How many moves are on the board. */
  ply = 0;
  /** @type {((ply: number) => unknown) | undefined} */
  onMove;
  /**
   * Offered at each mistake, where there is an engine to judge the attempt.
   *
   * @type {((move: MoveReview) => unknown) | undefined}
   */
  onTry;

  #board;
  /** @type {Reviewed | null} */
  #reviewed = null;
  #graph = html("div");
  #verdict = html("div", { id: "verdict", class: "card", "aria-live": "polite" });
  #mistakes = html("div", { id: "mistakes", class: "stack" });
  #moves = html("div", { id: "moves", class: "chips" });
  element = html(
    "div",
    { class: "stack" },
    stepper((direction) => {
      const targets = { start: 0, back: this.ply - 1, forward: this.ply + 1, end: Infinity };
      this.go(targets[direction]);
    }),
    this.#graph,
    this.#verdict,
    html("div", { class: "card" }, this.#mistakes, html("h3", {}, "Moves"), this.#moves),
  );

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /**
   * @param {Reviewed} reviewed
   * @param {number | null} ply Without one, it opens at the move that lost the game.
   */
  open(reviewed, ply = null) {
    this.#reviewed = reviewed;
    this.go(ply ?? reviewed.moves.find((move) => move.lost)?.ply ?? Infinity);
  }

  /**
   * @param {number} ply
   * @param {"line" | "reply" | null} shown The better line in place of the move, or the play after it.
   */
  go(ply, shown = null) {
    if (!this.#reviewed) return;
    const { moves, names } = this.#reviewed;
    this.ply = clamp(ply, 0, moves.length);
    /** @type {MoveReview | undefined} */
    const move = moves[this.ply - 1];
    this.#drawBoard(this.#reviewed, move, shown);
    fill(
      this.#graph,
      drawGraph(moves, this.ply, (to) => this.go(to)),
    );
    fill(this.#verdict, ...(move ? this.#judgement(move, shown) : ["The start of the game."]));
    const colours = /** @type {Colour[]} */ (["black", "white"]);
    fill(
      this.#mistakes,
      ...colours.map((colour, at) => this.#mistakesOf(colour, names[at], moves)),
    );
    fill(this.#moves, ...moves.map((it) => this.#chip(it)));
    revealCurrent(this.#moves);
    this.onMove?.(this.ply);
  }

  /**
   * @param {Reviewed} reviewed
   * @param {MoveReview | undefined} move
   * @param {"line" | "reply" | null} shown
   */
  #drawBoard({ end, moves }, move, shown) {
    const stones = shown === "line" ? this.ply - 1 : this.ply;
    const spots = end.spots.map((spot) => ({
      ...spot,
      stone: (spot.number ?? 0) > stones ? null : spot.stone,
      is_last: spot.number === stones,
      is_winning: spot.is_winning && stones === moves.length,
      is_foul: false,
    }));
    /** @type {Mark[]} */
    let marks = [];
    if (move && shown) {
      const isBlackFirst = (move.colour === "black") === (shown === "line");
      marks = move[shown].map((cell, at) => ({
        spot: spotOf(end, cell),
        kind: "ghost",
        colour: isBlackFirst === (at % 2 === 0) ? "black" : "white",
        text: String(at + 1),
      }));
    } else if (move && hasBetter(move)) {
      marks = [{ spot: spotOf(end, move.best), kind: "hint" }];
    }
    const onPick = (/** @type {number} */ at) =>
      this.go((spots[at].stone && spots[at].number) || this.ply + 1);
    this.#board.show({ picture: { ...end, spots }, onPick }, marks);
  }

  /**
   * @param {MoveReview} move
   * @param {"line" | "reply" | null} shown
   */
  #judgement(move, shown) {
    const { ply, colour } = move;
    const notes = [move.mark?.replace("-", " "), move.lost && "the game is lost from here"];
    const note = notes.filter(Boolean).join("; ");
    /** @type {(which: "line" | "reply", title: string) => HTMLElement} */
    const offer = (which, title) => {
      const attributes = { id: which, class: "line", "aria-pressed": shown === which };
      const element = button("", () => this.go(ply, shown === which ? null : which), attributes);
      element.append(html("b", {}, title), html("span", {}, move[which].join(" ")));
      return element;
    };
    const best = chanceInWords(move.best_win_chance, move.best_result);
    const leaves = chanceInWords(move.win_chance, move.result);
    return [
      html(
        "p",
        {},
        html("b", {}, `${ply}. ${move.move}`),
        ` leaves ${colour} ${leaves}. `,
        note && html("span", { class: classOf(move) }, `${capitalised(note)}.`),
        move.opening && "It belongs to the opening, so it is not judged.",
      ),
      move.best !== move.move &&
        move.best_result !== "loss" &&
        offer("line", `${hasBetter(move) ? "Better was" : "The engine's choice"} (${best})`),
      move.reply.length > 0 &&
        offer("reply", move.result === "unknown" ? "Best play from here" : "The winning line"),
      this.onTry &&
        hasBetter(move) &&
        button("Try it yourself", () => this.onTry?.(move), { class: "primary" }),
    ];
  }

  /**
   * @param {Colour} colour
   * @param {string} name
   * @param {MoveReview[]} moves
   */
  #mistakesOf(colour, name, moves) {
    const own = moves.filter((move) => move.colour === colour && (move.mark || move.lost));
    return html(
      "div",
      { class: "row" },
      html("h3", {}, `Mistakes by ${name ? `${name} (${colour})` : colour}`),
      html(
        "div",
        { class: "chips" },
        ...own.map((move) => this.#chip(move)),
        own.length === 0 && html("span", { class: "quiet" }, "none"),
      ),
    );
  }

  /** @param {MoveReview} move */
  #chip(move) {
    const sign = `${move.mark ? SIGNS[move.mark] : ""}${move.lost ? " †" : ""}`;
    return button(`${move.ply}. ${move.move}${sign}`, () => this.go(move.ply), {
      class: classOf(move),
      title: move.mark ?? (move.lost ? "lost from here" : null),
      "aria-current": move.ply === this.ply,
    });
  }
}

/** @param {MoveReview} move */
function classOf(move) {
  return move.lost ? "lost" : move.mark;
}

/** @param {MoveReview} move */
export function hasBetter(move) {
  return move.mark !== null && move.best !== move.move && move.best_result !== "loss";
}
