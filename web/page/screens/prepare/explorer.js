// What was played from a position, in a person's files of games.

import { spotOf } from "../../board/spots.js";
import { Shelf } from "../../engine/shelf.js";
import { USUAL_SETUP } from "../../state/match.js";
import { language, t } from "../../text/text.js";
import { field, select } from "../../ui/controls.js";
import { button, fill, html, percent } from "../../ui/dom.js";
import { causeOf } from "../../ui/notices.js";
import { stepper } from "../../ui/stepper.js";
import { ENCODINGS } from "../../ui/upload.js";
import { gameTitle, inTurn, setStatus, standing } from "../stage.js";
import { Desk, lastMove, lookAfter, table } from "./desk.js";
import { FilterForm } from "./filter.js";
import { describeGame, Mining, mainLineTo, Tallying } from "./lessons.js";

/** @import { Mark } from "../../board/drawing.js" */
/** @import { Catalogue, Colour, Exploration, Shelved, ShelvedGame, Swaps } from "../../engine/messages" */
/** @import { Direction } from "../../ui/stepper.js" */
/** @import { Navigation } from "../stage.js" */
/** @import { Seen } from "./desk.js" */
/** @import { PuzzleBox } from "./lessons.js" */

const MOST_MARKED = 8;
const GAMES_AT_FIRST = 20;

export class ExplorerPane {
  #catalogue;
  #navigation;
  #puzzles;
  /** @type {Shelf | null} */
  #shelf = null;
  #game = USUAL_SETUP.game;
  /**
   * The moves that were made, with any that were taken back.
   *
   * @type {string[]}
   */
  #line = [];
  #ply = 0;
  #filter = new FilterForm(() => inTurn(() => this.#go(this.#line, this.#ply)));
  #desk = new Desk((move) => this.#play(move));
  #stepper = stepper((direction) => inTurn(() => this.#step(direction)));
  #found = html("div", { class: "card" });
  #games = html("div", { class: "card" });
  #lesson = html("div", { class: "stack" });
  #read = html("div", { id: "shelved", class: "stack" });
  #files = html("div", { class: "card" });
  element = html("div", { class: "stack" }, this.#files);

  /**
   * @param {Catalogue} catalogue
   * @param {Navigation} navigation
   * @param {PuzzleBox} puzzles
   */
  constructor(catalogue, navigation, puzzles) {
    this.#catalogue = catalogue;
    this.#navigation = navigation;
    this.#puzzles = puzzles;
    /** @param {boolean} isFolder */
    const picker = (isFolder) => {
      const take = () => {
        const files = [...(input.files ?? [])].filter((it) => !isFolder || this.#isRecord(it));
        inTurn(() => this.#open(files));
      };
      const attributes = { type: "file", multiple: true, webkitdirectory: isFolder, change: take };
      /** @type {HTMLInputElement} */
      const input = html("input", attributes);
      return input;
    };
    const purpose = t(
      "Choose your games or an opponent's, to see what was played, where points were lost, and what puzzles they hold.",
    );
    fill(
      this.#files,
      html("p", { class: "quiet" }, purpose),
      field(t("Files of games"), picker(false)),
      field(t("Or a folder"), picker(true)),
      this.#read,
    );
  }

  enter() {
    return this.#go(this.#line, this.#ply);
  }

  shown() {
    return this.#desk.shown();
  }

  /** @param {File} file */
  #isRecord({ name }) {
    const ending = name.toLowerCase().replace(/\.gz$/, "").split(".").at(-1) ?? "";
    return !name.startsWith(".") && this.#catalogue.endings.includes(ending);
  }

  /**
   * If they hold no game, the old files stay.
   *
   * @param {File[]} files
   * @param {string | null} encoding
   */
  async #open(files, encoding = null) {
    if (files.length === 0) throw new Error(t("there is no game in that"));
    const shelf = new Shelf(files, encoding);
    setStatus(t("Reading the games"), { isBusy: true });
    try {
      const shelved = await shelf.send();
      if (shelved.games === 0 && !shelved.is_garbled)
        throw new Error(shelved.doubts[0] ?? t("there is no game in that"));
      this.#shelf = shelf;
      [this.#game, this.#line, this.#ply] = [shelved.boards[0] ?? this.#game, [], 0];
      this.#drawRead(shelf, shelved);
      fill(this.#lesson);
      const parts = [this.#stepper, this.#found, this.#filter.element, this.#lesson, this.#games];
      fill(this.element, ...parts, this.#files, this.#desk.form);
    } finally {
      await this.enter();
    }
  }

  /**
   * @param {Shelf} shelf
   * @param {Shelved} shelved
   */
  #drawRead(shelf, { games, left_out, boards, doubts, is_garbled }) {
    /** @type {[number, string][]} */
    const titles = boards.map((it, at) => [at, gameTitle(this.#catalogue, it)]);
    /** @param {string} at */
    const change = (at) => {
      this.#game = boards[Number(at)];
      return this.#go([], 0);
    };
    fill(
      this.#read,
      html("p", {}, t("Read: {games}. Left out: {left_out}.", { games, left_out })),
      ...doubts.map((it) => html("p", { class: "quiet" }, it)),
      boards.length > 1 &&
        field(
          t("Size"),
          select(titles, 0, (at) => inTurn(() => change(at))),
        ),
      is_garbled &&
        field(
          t("Some text cannot be read"),
          select(ENCODINGS, "", (it) => inTurn(() => this.#open(shelf.files, it || null))),
        ),
    );
  }

  /** @param {Direction} direction */
  #step(direction) {
    const [ply, end] = [this.#ply, this.#line.length];
    const plies = { start: 0, back: Math.max(0, ply - 1), forward: Math.min(end, ply + 1), end };
    return this.#go(this.#line, plies[direction]);
  }

  /** @param {string} move */
  #play(move) {
    const isKnown = this.#line[this.#ply] === move;
    return this.#go(
      isKnown ? this.#line : [...this.#line.slice(0, this.#ply), move],
      this.#ply + 1,
    );
  }

  /**
   * @param {string[]} line
   * @param {number} ply
   */
  async #go(line, ply) {
    const seen = await lookAfter({ game: this.#game, opening: null, path: [] }, line.slice(0, ply));
    const { view, position } = seen;
    const found = await this.#shelf?.explore(this.#filter.fields(), position).catch(causeOf);
    [this.#line, this.#ply] = [ply > 0 ? line.with(ply - 1, lastMove(seen)) : line, ply];
    setStatus(found ? standing(view) : t("No games are open"), { view, colour: view.mover });
    if (typeof found === "object") return this.#draw(seen, found);
    this.#desk.show(seen, { takesMove: Boolean(found) });
    fill(this.#found, html("p", { class: "bad-news", role: "alert" }, found));
    fill(this.#games);
  }

  /**
   * @param {Seen} seen
   * @param {Exploration} exploration
   */
  #draw(seen, { explored, latest }) {
    const { picture, mover } = seen.view;
    /** @type {Mark[]} */
    const marks = explored.moves.slice(0, MOST_MARKED).map((it, at) => ({
      spot: spotOf(picture, it.move),
      kind: at === 0 ? "best" : "good",
      text: String(Math.round((100 * it.games) / explored.games)),
    }));
    this.#desk.show(seen, { marks });
    const playing = (/** @type {string} */ move) =>
      button(move, () => inTurn(() => this.#play(move)));
    const scored = [t("Played"), "", mover === "black" ? t("For black") : t("For white")];
    fill(
      this.#found,
      html("h3", { id: "reaching" }, t("{games|game|games}", { games: explored.games })),
      table(
        "continuations",
        [t("Choice"), ...scored],
        explored.moves.map((it) => [playing(it.move), ...tallyCells(it, mover)]),
      ),
      table(
        "offers",
        [t("Fifth move"), t("Offered"), t("Kept")],
        explored.offers.map((it) => [playing(it.move), count(it.offered), count(it.kept)]),
      ),
      table(
        "swaps",
        [t("Swaps"), ...scored],
        explored.swaps.map((it) => [it.swaps, ...tallyCells(it, mover)]),
      ),
      this.#desk.analyseButton(this.#navigation),
    );
    this.#drawGames(latest, GAMES_AT_FIRST);
  }

  /**
   * @param {ShelvedGame[]} games
   * @param {number} most
   */
  #drawGames(games, most) {
    const shelf = this.#shelf;
    if (!shelf || games.length === 0) return fill(this.#games);
    /** @type {(game: ShelvedGame, ply: number) => Promise<void>} */
    const open = async (game, ply) =>
      this.#navigation.analyse(await shelf.take(game.number), mainLineTo(ply));
    /** @param {Tallying | Mining} lesson */
    const begin = (lesson) => {
      fill(this.#lesson, lesson.element);
      lesson.element.scrollIntoView({ block: "nearest" });
      lesson.goOn();
    };
    const listed = games
      .slice(0, most)
      .map((it) => button(describeGame(it), () => inTurn(() => open(it, this.#ply))));
    fill(
      this.#games,
      html("h3", {}, t("The latest {games|game|games}", { games: games.length })),
      html(
        "div",
        { class: "row even" },
        button(t("Review them all"), () => begin(new Tallying(shelf, games, open))),
        button(t("Find their puzzles"), () => begin(new Mining(shelf, games, this.#puzzles))),
      ),
      html("div", { id: "latest", class: "listed" }, ...listed),
      games.length > most && button(t("Show all"), () => this.#drawGames(games, games.length)),
    );
  }
}

const numbers = new Intl.NumberFormat(language);

/** @param {number} number */
function count(number) {
  return numbers.format(number);
}

/**
 * The games, a bar of their results, and a colour's share of the points.
 *
 * @param {Omit<Swaps, "swaps">} tally
 * @param {Colour} colour
 */
function tallyCells({ games, black_wins, white_wins, draws }, colour) {
  const known = black_wins + white_wins + draws;
  if (known === 0) return [count(games), "", ""];
  const [wins, losses] = colour === "black" ? [black_wins, white_wins] : [white_wins, black_wins];
  const style = `--win: ${percent(wins / known)}; --loss: ${percent(losses / known)}`;
  const bar = html("div", { class: "chances", style, title: `+${wins} =${draws} −${losses}` });
  return [count(games), bar, percent((wins + draws / 2) / known)];
}
