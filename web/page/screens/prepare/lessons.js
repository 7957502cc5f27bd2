// Going through many games, one search each: for where points were lost, or for puzzles.

import { EngineError, search, stopSearch } from "../../engine/engine.js";
import { markInWords } from "../../review/browser.js";
import { settings } from "../../state/settings.js";
import { bothNames, fromEngine, t } from "../../text/text.js";
import { button, capitalised, fill, html } from "../../ui/dom.js";
import { complain, messageOf } from "../../ui/notices.js";
import { inTurn } from "../stage.js";
import { table } from "./desk.js";

/** @import { Losses, PagePuzzle, ShelvedGame, Study, Sums } from "../../engine/messages" */
/** @import { Shelf } from "../../engine/shelf.js" */

/** @typedef {{ add: (found: PagePuzzle[]) => unknown, solve: () => unknown }} PuzzleBox */

/** @param {ShelvedGame} game */
export function describeGame({ details, winner, place }) {
  const result = winner && { black: "1–0", white: "0–1", draw: "½–½" }[winner];
  const parts = [bothNames(details.names) || place, result, details.event, details.date];
  return parts.filter(Boolean).join(", ");
}

/**
 * The address of a main line's position.
 *
 * @param {number} ply
 * @returns {number[]}
 */
export function mainLineTo(ply) {
  return new Array(ply).fill(0);
}

/** It stops whenever another search begins, and can go on from the game that it was at. */
class Course {
  #shelf;
  #games;
  #learn;
  #done = 0;
  #isRunning = false;
  #progress = html("div", { class: "stack" });
  results = html("div", { class: "stack" });
  #faults = html("div", { class: "stack quiet" });
  element = html(
    "div",
    { id: "lesson", class: "card" },
    this.#progress,
    this.results,
    this.#faults,
  );

  /**
   * @param {Shelf} shelf
   * @param {ShelvedGame[]} games
   * @param {(game: ShelvedGame, study: Study) => Promise<boolean>} learn False if it was stopped.
   */
  constructor(shelf, games, learn) {
    this.#shelf = shelf;
    this.#games = games;
    this.#learn = learn;
  }

  async goOn() {
    this.#isRunning = true;
    while (this.#isRunning && this.#done < this.#games.length) {
      this.#draw();
      if (await this.#take(this.#games[this.#done])) this.#done += 1;
      else break;
    }
    this.#isRunning = false;
    this.#draw();
  }

  /** @param {ShelvedGame} game */
  async #take(game) {
    try {
      const study = await this.#shelf.take(game.number);
      return this.#isRunning && this.element.isConnected && (await this.#learn(game, study));
    } catch (error) {
      const isTheGames = error instanceof EngineError;
      const values = { name: game.place, cause: messageOf(error) };
      if (isTheGames) this.#faults.append(html("p", {}, t("{name} is left out: {cause}", values)));
      else complain(error);
      return isTheGames;
    }
  }

  #draw() {
    const [done, count] = [this.#done, this.#games.length];
    const stop = () => {
      this.#isRunning = false;
      stopSearch();
    };
    const words = t("Games done: {done} of {count}", { done, count });
    const control = this.#isRunning
      ? button(t("Stop"), stop)
      : button(t("Go on"), () => this.goOn());
    fill(
      this.#progress,
      html("div", { class: "row apart" }, html("h3", {}, words), done < count && control),
      done < count && html("progress", { value: done, max: count, "aria-label": words }),
    );
  }
}

export class Tallying extends Course {
  /** @type {Sums | null} */
  #sums = null;
  #mistakes = html("div", { id: "mistakes", class: "listed" });
  #open;

  /**
   * @param {Shelf} shelf
   * @param {ShelvedGame[]} games
   * @param {(game: ShelvedGame, ply: number) => Promise<void>} open
   */
  constructor(shelf, games, open) {
    super(shelf, games, (game, study) => this.#review(game, study));
    this.#open = open;
  }

  /**
   * @param {ShelvedGame} game
   * @param {Study} study
   */
  async #review(game, study) {
    const request = { study, sides: game.sides, sums: this.#sums, millis: settings.reviewMillis };
    const tallied = await search({ type: "tally", ...request });
    if (!tallied) return false;
    this.#sums = tallied.sums;
    for (const move of tallied.game.marked) {
      const words = `${move.ply}. ${move.move} ${markInWords(move)}: ${describeGame(game)}`;
      this.#mistakes.append(button(words, () => inTurn(() => this.#open(game, move.ply - 1))));
    }
    const { by_stage, by_colour, by_opening } = tallied.sums;
    const parts = [by_stage, by_colour, by_opening].flatMap((it) => Object.entries(it));
    /** @type {(name: string, losses: Losses) => string[]} */
    const row = (name, it) => [
      name,
      String(it.moves),
      it.points_lost.toFixed(2),
      ...[it.inaccuracies, it.mistakes, it.blunders + it.missed_wins, it.losing_moves].map(String),
    ];
    const rows = parts.flatMap(([name, it]) =>
      it ? [row(fromEngine(capitalised(name)), it)] : [],
    );
    const headings = ["", t("Moves"), t("Points lost"), "?!", "?", "??", "†"];
    const sums = table("sums", headings, [...rows, row(t("All"), tallied.sums)]);
    fill(this.results, sums, this.#mistakes);
    return true;
  }
}

export class Mining extends Course {
  /** @type {Set<number>} */
  #found = new Set();
  #puzzles;

  /**
   * @param {Shelf} shelf
   * @param {ShelvedGame[]} games
   * @param {PuzzleBox} puzzles
   */
  constructor(shelf, games, puzzles) {
    super(shelf, games, (game, study) => this.#mine(game, study));
    this.#puzzles = puzzles;
  }

  /**
   * @param {ShelvedGame} game
   * @param {Study} study
   */
  async #mine({ sides }, study) {
    const found = await search({ type: "mine", study, sides });
    if (!found) return false;
    if (found.length > 0) this.#puzzles.add(found);
    for (const { id } of found) this.#found.add(id);
    const count = this.#found.size;
    fill(
      this.results,
      html("p", {}, t("Puzzles found: {count}", { count })),
      count > 0 && button(t("Solve them"), () => inTurn(this.#puzzles.solve), { class: "primary" }),
    );
    return true;
  }
}
