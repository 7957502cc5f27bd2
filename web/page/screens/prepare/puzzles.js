// Puzzles: the built-in ones, and those that were found in a person's own games.

import { spotOf } from "../../board/spots.js";
import { ask, search, stopSearch } from "../../engine/engine.js";
import { keep, recall } from "../../state/storage.js";
import { fromEngine, t } from "../../text/text.js";
import { field, select } from "../../ui/controls.js";
import { button, fill, html } from "../../ui/dom.js";
import { announce, complain } from "../../ui/notices.js";
import { inTurn, other, playerName, setStatus } from "../stage.js";
import { Desk, lastMove, lookAfter } from "./desk.js";

/** @import { Mark } from "../../board/drawing.js" */
/** @import { PagePuzzle } from "../../engine/messages" */
/** @import { Navigation } from "../stage.js" */
/** @import { Seen } from "./desk.js" */

/** For a move that is not the solution's, and may win too. */
const JUDGING_MILLIS = 2000;
const GRADES = [1, 2, 3, 4, 5];
/** The browser's storage has room for so many. Older ones give way. */
const MOST_OWN = 1000;

export class PuzzlesPane {
  #navigation;
  /** @type {PagePuzzle[]} */
  #builtIn = [];
  /** @type {PagePuzzle[]} */
  #own = recall("own-puzzles") ?? [];
  /** @type {Set<number>} */
  #solved = new Set(recall("solved-puzzles") ?? []);
  /** @type {{ isOwn: boolean, grade: number, rule: string, id: number | null }} */
  #choice = recall("puzzle") ?? { isOwn: false, grade: 0, rule: "", id: null };
  /** @type {PagePuzzle | undefined} */
  #puzzle;
  /**
   * Both sides' moves so far.
   *
   * @type {string[]}
   */
  #line = [];
  #isRevealed = false;
  #desk = new Desk((move) => this.#attempt(move));
  #task = html("div", { class: "card" });
  #chooser = html("div", { class: "card" });
  element = html("div", { class: "stack" }, this.#task, this.#chooser, this.#desk.form);

  /** @param {Navigation} navigation */
  constructor(navigation) {
    this.#navigation = navigation;
  }

  async enter() {
    if (this.#builtIn.length === 0) this.#builtIn = await ask({ type: "puzzles" });
    const puzzle = this.#offered().find((it) => it.id === this.#choice.id);
    await (puzzle ? this.#set(puzzle) : this.#next());
  }

  shown() {
    return this.#desk.shown();
  }

  /**
   * Keeps puzzles from a person's games, and makes those the ones that are set.
   *
   * @param {PagePuzzle[]} found
   */
  add(found) {
    const byId = new Map([...this.#own, ...found].map((it) => [it.id, it]));
    this.#own = [...byId.values()].slice(-MOST_OWN);
    keep("own-puzzles", this.#own);
    this.#choice = { isOwn: true, grade: 0, rule: "", id: null };
  }

  #source() {
    return this.#choice.isOwn ? this.#own : this.#builtIn;
  }

  /** The easiest first. */
  #offered() {
    const { grade, rule } = this.#choice;
    return this.#source()
      .filter((it) => (!grade || it.grade === grade) && (!rule || it.game.rule === rule))
      .sort((a, b) => a.grade - b.grade);
  }

  async #next() {
    const offered = this.#offered();
    const at = offered.findIndex((it) => it.id === this.#choice.id) + 1;
    const coming = [...offered.slice(at), ...offered.slice(0, at)];
    await this.#set(coming.find((it) => !this.#solved.has(it.id)) ?? coming[0]);
  }

  /** @param {PagePuzzle | undefined} puzzle */
  async #set(puzzle) {
    stopSearch();
    if (puzzle !== this.#puzzle) this.#isRevealed = false;
    this.#puzzle = puzzle;
    this.#choice.id = puzzle?.id ?? null;
    keep("puzzle", this.#choice);
    this.#drawChooser();
    if (puzzle) return this.#arrive([]);
    const { game } = this.#builtIn[0];
    this.#desk.show(await lookAfter({ game, opening: null, path: [] }, []), { takesMove: false });
    setStatus(t("There is no such puzzle"));
    fill(this.#task, html("p", {}, t("The Explorer finds puzzles in your own games.")));
  }

  /** @param {string[]} line */
  #look(line) {
    if (!this.#puzzle) throw new Error(t("There is no such puzzle"));
    const { game, path } = this.#puzzle;
    return lookAfter({ game, opening: null, path }, line);
  }

  /**
   * @param {string[]} line It still wins.
   * @param {HTMLElement} [news]
   */
  async #arrive(line, news) {
    const seen = await this.#look(line);
    const { view } = seen;
    this.#line = line;
    this.#desk.show(seen);
    if (!view.ending) {
      const player = playerName(view, view.mover);
      setStatus(t("{player} to move and win", { player }), { view, colour: view.mover });
      return this.#drawTask(news);
    }
    if (this.#puzzle && !this.#isRevealed) {
      this.#solved = new Set([...(recall("solved-puzzles") ?? []), ...this.#solved]);
      keep("solved-puzzles", [...this.#solved.add(this.#puzzle.id)]);
    }
    setStatus(t("Solved"), { view, colour: view.ending.winner });
    this.#drawChooser();
    this.#drawTask(html("p", { class: "good-news" }, t("Well done.")), true);
  }

  /** @param {string} typed */
  async #attempt(typed) {
    const seen = await this.#look([...this.#line, typed]);
    const line = [...this.#line, lastMove(seen)];
    const solution = this.#puzzle?.solution ?? [];
    if (seen.view.ending?.winner) return this.#arrive(line);
    if (line.every((move, at) => move === solution[at]))
      return this.#reply(line, solution[line.length]);
    this.#desk.show(seen, { takesMove: false });
    setStatus(t("Judging {move}", { move: lastMove(seen) }), { isBusy: true });
    const puzzle = this.#puzzle;
    /** @param {string | undefined} defence */
    const conclude = (defence) => {
      if (this.#puzzle !== puzzle || !this.element.isConnected) return;
      return defence ? this.#reply(line, defence) : this.#refuse(seen);
    };
    search({ type: "attempt", position: seen.position, millis: JUDGING_MILLIS }).then(
      (it) => it && inTurn(() => conclude(it.result === "win" ? it.reply[0] : undefined)),
      (error) => inTurn(() => this.#arrive(this.#line).then(() => complain(error))),
    );
  }

  /**
   * @param {string[]} line
   * @param {string} defence
   */
  #reply(line, defence) {
    const values = { move: line[line.length - 1], defence };
    const words = t("{move} wins. The defence is {defence}.", values);
    return this.#arrive([...line, defence], html("p", { class: "good-news" }, words));
  }

  /** @param {Seen} seen */
  #refuse(seen) {
    const words = t("No win is found after {move}. Try another.", { move: lastMove(seen) });
    return this.#arrive(this.#line, html("p", { class: "bad-news" }, words));
  }

  async #reveal() {
    stopSearch();
    const seen = await this.#look([]);
    const { view } = seen;
    const solution = this.#puzzle?.solution ?? [];
    /** @type {Mark[]} */
    const marks = solution.map((move, at) => ({
      spot: spotOf(view.picture, move),
      kind: "ghost",
      colour: at % 2 ? other(view.mover) : view.mover,
      text: String(at + 1),
    }));
    this.#isRevealed = true;
    this.#desk.show(seen, { marks, takesMove: false });
    setStatus(t("The winning line"), { view, colour: view.mover });
    this.#drawTask(html("p", {}, solution.join(" ")), true);
  }

  /**
   * @param {HTMLElement | undefined} news
   * @param {boolean} isOver
   */
  #drawTask(news, isOver = false) {
    const puzzle = this.#puzzle;
    if (!puzzle) return;
    if (news) announce(news.textContent ?? "");
    const about = { grade: puzzle.grade, rule: fromEngine(puzzle.game.rule ?? "") };
    fill(
      this.#task,
      html("h3", {}, t("Grade {grade} of 5, {rule}", about)),
      html("div", { id: "attempt" }, news ?? t("Only one first move wins by threats.")),
      html(
        "div",
        { class: "row even" },
        button(t("Start again"), () => inTurn(() => this.#set(puzzle))),
        button(t("Show me"), () => inTurn(() => this.#reveal())),
        button(t("Next puzzle"), () => inTurn(() => this.#next()), {
          class: isOver ? "primary" : "",
        }),
      ),
      this.#desk.analyseButton(this.#navigation),
    );
  }

  #drawChooser() {
    const { isOwn, grade, rule } = this.#choice;
    /** @param {object} change */
    const choose = (change) =>
      inTurn(() => {
        Object.assign(this.#choice, change, { id: null });
        return this.#next();
      });
    /** @type {(values: (string | number)[]) => [string | number, string][]} */
    const orAny = (values) => [
      ["", t("Any")],
      ...values.map((it) => /** @type {[string, string]} */ ([it, fromEngine(String(it))])),
    ];
    const rules = [...new Set(this.#source().map((it) => it.game.rule ?? ""))].sort();
    /** @type {[string, string][]} */
    const sources = [
      ["", t("The engine's games")],
      ["own", t("My games")],
    ];
    const offered = this.#offered();
    const solved = offered.filter((it) => this.#solved.has(it.id)).length;
    fill(
      this.#chooser,
      field(
        t("Puzzles from"),
        select(sources, isOwn ? "own" : "", (it) => choose({ isOwn: it === "own", rule: "" })),
      ),
      html(
        "div",
        { class: "fields" },
        field(
          t("Grade"),
          select(orAny(GRADES), grade || "", (it) => choose({ grade: Number(it) })),
        ),
        field(
          t("Rule"),
          select(orAny(rules), rule, (it) => choose({ rule: it })),
        ),
      ),
      html(
        "p",
        { id: "solved-puzzles", class: "quiet" },
        t("{solved} of {count} solved", { solved, count: offered.length }),
      ),
    );
  }
}
