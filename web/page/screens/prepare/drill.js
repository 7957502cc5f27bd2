// A drill: a person plays one side of known lines from memory, and the page plays the other.

import { spotOf } from "../../board/spots.js";
import { ask } from "../../engine/engine.js";
import { Variations } from "../../state/variations.js";
import { t } from "../../text/text.js";
import { field, select } from "../../ui/controls.js";
import { button, fill, html } from "../../ui/dom.js";
import { announce } from "../../ui/notices.js";
import { inTurn, setStatus } from "../stage.js";
import { Desk, lastMove, lookAfter } from "./desk.js";

/** @import { Mark } from "../../board/drawing.js" */
/** @import { Catalogue, Position } from "../../engine/messages" */
/** @import { Navigation, Screen } from "../stage.js" */
/** @import { Seen } from "./desk.js" */

/**
 * Where the lines come from. It gives the moves that pass if it `isOwn` turn, or else those to expect.
 *
 * @typedef {(position: Position, line: string[], isOwn: boolean) => Promise<string[]>} Source
 */

export class DrillPane {
  #navigation;
  #analysis;
  #hasBook;
  #usesBook;
  #colour = "black";
  /** @type {{ start: Position, source: Source } | null} */
  #drill = null;
  /** @type {string[]} */
  #line = [];
  /**
   * The moves that pass now.
   *
   * @type {string[]}
   */
  #good = [];
  #hasErred = false;
  #tally = { right: 0, count: 0 };
  /**
   * How often each line has come up, so that the rarest comes next.
   *
   * @type {Map<string, number>}
   */
  #visits = new Map();
  #desk = new Desk((move) => this.#attempt(move));
  #task = html("div", { class: "card" });
  #terms = html("div", { class: "card" });
  element = html("div", { class: "stack" }, this.#task, this.#terms, this.#desk.form);

  /**
   * @param {Catalogue} catalogue
   * @param {Navigation} navigation
   * @param {Screen} analysis The drill begins at its position.
   */
  constructor(catalogue, navigation, analysis) {
    this.#navigation = navigation;
    this.#analysis = analysis;
    this.#usesBook = this.#hasBook = catalogue.has_book;
  }

  async enter() {
    const shown = this.#analysis.shown();
    if (!shown) return;
    const { study, position } = shown;
    /** @type {Source} */
    const book = (position, _, is_own) => ask({ type: "drill", position, is_own });
    const usesBook = this.#usesBook && position.game.rule;
    const source = usesBook ? book : variationsOf(new Variations(study), position);
    this.#drill = { start: position, source };
    this.#tally = { right: 0, count: 0 };
    this.#drawTerms();
    await this.#arrive([]);
  }

  shown() {
    return this.#desk.shown();
  }

  /**
   * Plays the opponent's moves, up to the person's turn or the end of the line.
   *
   * @param {string[]} line
   * @returns {Promise<void>}
   */
  async #arrive(line) {
    if (!this.#drill) return;
    const seen = await lookAfter(this.#drill.start, line);
    const { position, view } = seen;
    const isOwn = view.mover === this.#colour;
    const moves = view.ending ? [] : await this.#drill.source(position, line, isOwn);
    if (!isOwn && moves.length > 0) return this.#arrive([...line, this.#rarest(line, moves)]);
    [this.#line, this.#good, this.#hasErred] = [line, moves, false];
    this.#desk.show(seen, { takesMove: moves.length > 0 });
    if (moves.length > 0) {
      setStatus(t("Your move"), { view, colour: view.mover });
      return this.#drawTask(seen, line.slice(-2).join(" "));
    }
    setStatus(line.length > 0 ? t("That is the end of the line") : t("There is no line from here"));
    this.#drawTask(seen, line.join(" "));
  }

  /**
   * @param {string[]} line
   * @param {string[]} moves
   */
  #rarest(line, moves) {
    const key = (/** @type {string} */ move) => [...line, move].join();
    const visits = (/** @type {string} */ move) => this.#visits.get(key(move)) ?? 0;
    const least = Math.min(...moves.map(visits));
    const rarest = moves.filter((it) => visits(it) === least);
    const move = rarest[Math.floor(Math.random() * rarest.length)];
    this.#visits.set(key(move), least + 1);
    return move;
  }

  /** @param {string} typed */
  async #attempt(typed) {
    if (!this.#drill) return;
    const { start } = this.#drill;
    const move = lastMove(await lookAfter(start, [...this.#line, typed]));
    const isGood = this.#good.includes(move);
    this.#count(isGood);
    if (isGood) return this.#arrive([...this.#line, move]);
    const words = t("{move} is not the move here. Try another.", { move });
    this.#drawTask(await lookAfter(start, this.#line), words, "bad-news");
  }

  /**
   * Only the first try at a position counts.
   *
   * @param {boolean} isRight
   */
  #count(isRight) {
    if (this.#hasErred) return;
    this.#hasErred = true;
    this.#tally.count += 1;
    this.#tally.right += Number(isRight);
  }

  /** @param {Seen} seen */
  #reveal(seen) {
    this.#count(false);
    /** @type {Mark[]} */
    const marks = this.#good.map((it) => ({ spot: spotOf(seen.view.picture, it), kind: "hint" }));
    this.#desk.show(seen, { marks });
    this.#drawTask(seen, t("Hint: {moves}", { moves: this.#good.join(", ") }));
  }

  /**
   * @param {Seen} seen
   * @param {string} news
   */
  #drawTask(seen, news, kind = "") {
    announce(news);
    const isOver = this.#good.length === 0;
    fill(
      this.#task,
      html("p", { id: "attempt", class: kind }, news),
      html("p", { id: "tally" }, t("{right} of {count} right at the first try", this.#tally)),
      html(
        "div",
        { class: "row even" },
        button(t("Show me"), () => this.#reveal(seen), { disabled: isOver }),
        button(t("Next line"), () => inTurn(() => this.#arrive([])), {
          class: isOver ? "primary" : "",
        }),
      ),
      this.#desk.analyseButton(this.#navigation),
    );
  }

  #drawTerms() {
    /** @type {[string, string][][]} */
    const [colours, sources] = [
      [
        ["black", t("Black")],
        ["white", t("White")],
      ],
      [
        ["book", t("Book")],
        ["", t("The analysis")],
      ],
    ];
    /** @type {(change: (value: string) => unknown) => (value: string) => void} */
    const restarting = (change) => (value) => {
      change(value);
      inTurn(() => this.enter());
    };
    const setColour = restarting((it) => {
      this.#colour = it;
    });
    const setSource = restarting((it) => {
      this.#usesBook = it === "book";
    });
    fill(
      this.#terms,
      html(
        "div",
        { class: "fields" },
        field(t("I play"), select(colours, this.#colour, setColour)),
        this.#hasBook &&
          field(t("Lines from"), select(sources, this.#usesBook ? "book" : "", setSource)),
      ),
      html(
        "p",
        { class: "quiet" },
        t(
          "The drill begins at the position in Analyse. To drill a library or a study, open it there.",
        ),
      ),
    );
  }
}

/**
 * Every variation below a position of a tree passes.
 *
 * @param {Variations} tree
 * @param {Position} start
 * @returns {Source}
 */
function variationsOf(tree, start) {
  const before = start.path.slice(1).map((it) => it.played);
  return async (_, line, isOwn) => {
    let { children } = tree.root;
    for (const played of [...before, ...line])
      children = children.find((it) => it.node.played === played)?.children ?? [];
    const asked = children.filter((it) => isOwn || it.children.length > 0);
    return asked.flatMap((it) => it.node.played ?? []);
  };
}
