// Steps through a reviewed game. It needs no engine, so `review --html` is made of it too.

import { clamp } from "../board/geometry.js";
import { spotOf } from "../board/spots.js";
import { bothNames, colourName, fromEngine, t } from "../text/text.js";
import { button, capitalised, fill, html, percent, revealCurrent } from "../ui/dom.js";
import { stepper } from "../ui/stepper.js";
import { drawGraph } from "./graph.js";

/** @import { Board } from "../board/board.js" */
/** @import { Mark } from "../board/drawing.js" */
/** @import { Colour, MoveReview, Reviewed } from "../engine/messages" */

const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??", "missed-win": "??", foul: "??" };
const MARKS = {
  inaccuracy: t("Inaccuracy"),
  mistake: t("Mistake"),
  blunder: t("Blunder"),
  "missed-win": t("Missed win"),
  foul: t("Foul"),
};

/** @param {MoveReview} move */
export function markInWords({ mark, lost }) {
  return mark ? MARKS[mark] : lost ? t("Lost from here") : "";
}

/**
 * @param {string} move
 * @param {Colour} colour
 * @param {{ win_chance: number, result: string }} after
 */
export function leavesInWords(move, colour, { win_chance, result }) {
  const values = { move, chance: chanceInWords(win_chance, result) };
  return t(
    colour === "black" ? "{move} leaves black {chance}." : "{move} leaves white {chance}.",
    values,
  );
}

function drawKey() {
  /** @type {(sign: string, kind: string, words: string) => HTMLElement} */
  const entry = (sign, kind, words) =>
    html("span", {}, html("b", { class: kind }, sign), ` ${words}`);
  return html(
    "div",
    { id: "key", class: "quiet" },
    html(
      "p",
      {},
      t("The dark part of the graph is black's chances, and each dot is a marked move."),
    ),
    entry("?!", "inaccuracy", MARKS.inaccuracy),
    entry("?", "mistake", MARKS.mistake),
    entry("??", "blunder", t("Blunder, missed win or foul")),
    entry("†", "lost", t("Lost from here")),
    entry("◯", "good-news", t("The better move")),
  );
}

/**
 * @param {number} chance
 * @param {string} result
 */
function chanceInWords(chance, result) {
  return { win: t("a proved win"), loss: t("a proved loss") }[result] ?? percent(chance);
}

/** @param {Reviewed} reviewed */
export function titleOf({ names, game, moves }) {
  const players = bothNames(names);
  const board = `${fromEngine(game.rule ?? "")} ${game.flags.size?.replace("x", "×")}, ${t("{moves|move|moves}", { moves: moves.length })}`;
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
    this.#verdict,
    this.#graph,
    drawKey(),
    html("div", { class: "card" }, this.#mistakes, html("h3", {}, t("Moves")), this.#moves),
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
    fill(this.#verdict, ...(move ? this.#judgement(move, shown) : [t("The start of the game.")]));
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
    const notes = [move.mark && MARKS[move.mark], move.lost && t("The game is lost from here")];
    const note = notes.flatMap((words) => (words ? t("{words}.", { words }) : [])).join(" ");
    /** @type {(which: "line" | "reply", title: string) => HTMLElement} */
    const offer = (which, title) => {
      const attributes = { id: which, class: "line", "aria-pressed": shown === which };
      const element = button("", () => this.go(ply, shown === which ? null : which), attributes);
      element.append(html("b", {}, title), html("span", {}, move[which].join(" ")));
      return element;
    };
    const best = chanceInWords(move.best_win_chance, move.best_result);
    return [
      html(
        "p",
        {},
        `${leavesInWords(`${ply}. ${move.move}`, colour, move)} `,
        note && html("span", { class: classOf(move) }, note),
        move.opening && t("It belongs to the opening, so it is not judged."),
      ),
      move.best !== move.move &&
        move.best_result !== "loss" &&
        offer("line", `${hasBetter(move) ? t("Better was") : t("The engine's choice")} (${best})`),
      move.reply.length > 0 &&
        offer(
          "reply",
          move.result === "unknown" ? t("Best play from here") : t("The winning line"),
        ),
      this.onTry &&
        hasBetter(move) &&
        button(t("Try it yourself"), () => this.onTry?.(move), { class: "primary" }),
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
      html(
        "h3",
        {},
        t("Mistakes by {who}", {
          who: name ? `${name} (${colourName(colour)})` : colourName(colour),
        }),
      ),
      html(
        "div",
        { class: "chips" },
        ...own.map((move) => this.#chip(move)),
        own.length === 0 && html("span", { class: "quiet" }, t("none")),
      ),
    );
  }

  /** @param {MoveReview} move */
  #chip(move) {
    const sign = `${move.mark ? SIGNS[move.mark] : ""}${move.lost ? " †" : ""}`;
    const go = () => {
      this.go(move.ply);
      this.#verdict.scrollIntoView({ block: "nearest" });
    };
    return button(`${move.ply}. ${move.move}${sign}`, go, {
      class: classOf(move),
      title: markInWords(move) || null,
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
