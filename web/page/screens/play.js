// Playing a game: against the engine, or two people at one board.

import { spotOf } from "../board/spots.js";
import { ask, prepare, search, stopSearch } from "../engine/engine.js";
import { Filing } from "../state/filing.js";
import { readEntry } from "../state/library.js";
import {
  after,
  isPerson,
  newMatch,
  positionOf,
  redone,
  USUAL_SETUP,
  undone,
} from "../state/match.js";
import { NO_DETAILS, studyOf } from "../state/variations.js";
import { button, capitalised, fill, html } from "../ui/dom.js";
import { announce, causeOf, complain, notify } from "../ui/notices.js";
import { MoveInput, refuseFoul } from "./move-input.js";
import { askSetup, levelSlider } from "./setup.js";
import { SolvedSwitch } from "./solved.js";
import {
  board,
  gameTitle,
  inTurn,
  other,
  playerName,
  setStatus,
  standing,
  token,
} from "./stage.js";

/** @import { Mark } from "../board/drawing.js" */
/** @import { Catalogue, Colour, View } from "../engine/messages" */
/** @import { Place } from "../state/library.js" */
/** @import { Match, GameSetup } from "../state/match.js" */
/** @import { Navigation } from "./stage.js" */

const HINT_MILLIS = 700;
/** An instant reply is hard to follow. */
const LEAST_REPLY_MILLIS = 250;
/** @type {Record<string, string>} */
const CHOICES = { swap: "Swap colours", add: "Add two stones", offer: "Offer ten moves" };

export class PlayScreen {
  #catalogue;
  #navigation;
  #filing = new Filing("game");
  /** @type {Match} */
  #match = this.#filing.recalled.terms ? this.#filing.recalled : newMatch(USUAL_SETUP);
  /** @type {View | null} */
  #view = null;
  /** @type {string[]} */
  #hint = [];
  #solved = new SolvedSwitch(() => this.#draw());
  /** Why the engine could not move. */
  #trouble = "";
  #moveInput = new MoveInput(
    (move) => inTurn(() => this.#play(move)),
    () => this.#draw(),
  );
  #actions = html("div", { class: "stack" });
  #about = html("div", { class: "card" });
  element = html("div", { class: "stack" }, this.#actions, this.#about, this.#moveInput.form);

  /**
   * @param {Catalogue} catalogue
   * @param {Navigation} navigation
   */
  constructor(catalogue, navigation) {
    this.#catalogue = catalogue;
    this.#navigation = navigation;
    if (!this.#filing.isFiled) this.#keep();
  }

  get terms() {
    return this.#match.terms;
  }

  async enter() {
    try {
      await this.#become(this.#match);
    } catch (error) {
      if (this.#view) throw error;
      await this.begin(newMatch(USUAL_SETUP));
      notify(`The game that was kept cannot be shown. ${causeOf(error)}`, { isError: true });
    }
  }

  shown() {
    const [view, { terms, resigned }] = [this.#view, this.#match];
    if (!view) return null;
    const name = (/** @type {Colour} */ colour) =>
      isPerson(this.#match, this.#held(colour)) ? "" : `Ainthu, level ${terms.level}`;
    const study = studyOf(terms.game, view.path, {
      ...NO_DETAILS,
      names: [name("black"), name("white")],
      result: resigned ? { black: "W+R", white: "B+R" }[this.#held(resigned)] : "",
      opening_rule: this.#catalogue.openings.find((it) => it.rule === terms.opening)?.title ?? "",
    });
    return { study, position: positionOf(this.#match) };
  }

  /**
   * Starts a game. If that is refused, the old one stays.
   *
   * @param {Match} match
   * @param {Place | null} place Where it is in the library, unless it is new.
   */
  async begin(match, place = null) {
    await ask({ type: "view", position: positionOf(match) });
    if (this.#match.done.length > 1 && !this.#isOver)
      notify("Your unfinished game is in the library.");
    this.#filing.begin(place);
    this.#match = match;
    this.#keep(!place);
    await this.#become(match);
  }

  /** @param {string} id An entry of the library. */
  async reopen(id) {
    const { body, place } = await readEntry(id);
    await this.begin(body, place);
  }

  #keep(isChanged = true) {
    const match = this.#match;
    const { game, seat, level } = match.terms;
    const players = seat === "both" ? "Two people" : `Against level ${level}`;
    const moves = match.done.length;
    const isBlank = moves === 0 && match.undone.length === 0 && !this.#filing.place;
    this.#filing.keep({ kind: "game", game, players, moves }, () => match, isChanged && !isBlank);
  }

  /**
   * The colour that a seat holds, which is also the seat that holds a colour.
   *
   * @param {Colour} seat
   */
  #held(seat) {
    return this.#view?.is_swapped ? other(seat) : seat;
  }

  get #isOver() {
    return Boolean(this.#view?.ending || this.#match.resigned);
  }

  get #isPersonsTurn() {
    return !this.#isOver && this.#view !== null && isPerson(this.#match, this.#view.seat);
  }

  /**
   * @param {Match} match
   * @param {string} [deeds] What has just been done, for a screen reader.
   */
  async #become(match, deeds) {
    const view = await ask({ type: "view", position: positionOf(match) });
    const isChanged = match !== this.#match;
    [this.#match, this.#view, this.#hint, this.#trouble] = [match, view, [], ""];
    this.#solved.follow(this.#isPersonsTurn ? { position: positionOf(match), view } : null);
    if (isChanged) this.#keep();
    if (!this.element.isConnected) return;
    stopSearch();
    prepare(view);
    this.#moveInput.reset(
      this.#catalogue.games.find((it) => it.name === match.terms.game.name)?.example,
    );
    this.#draw();
    this.#drawAbout(view);
    if (deeds)
      announce(`${deeds} ${this.#isOver || this.#isPersonsTurn ? `${this.#status(view)}.` : ""}`);
    if (this.#isPersonsTurn) this.#solved.solve();
    else if (!this.#isOver) this.#letEngineAct(view);
  }

  /** @param {string} move */
  async #play(move) {
    if (!this.#view || !this.#isPersonsTurn) return;
    refuseFoul(this.#view, move);
    const who =
      this.terms.seat === "both" ? playerName(this.#view, this.#held(this.#view.seat)) : "You";
    await this.#become(after(this.#match, this.#view.seat, [move]), `${who}: ${inWords([move])}.`);
  }

  /** @param {View} view */
  async #letEngineAct(view) {
    const { level, millis } = this.terms;
    const position = positionOf(this.#match);
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_REPLY_MILLIS));
    try {
      const moves = await search({ type: "act", position, level, millis, seed: this.#match.seed });
      await pause;
      inTurn(async () => {
        if (!moves || this.#view !== view) return;
        await this.#become(after(this.#match, view.seat, moves), `Ainthu: ${inWords(moves)}.`);
        if (moves.some((move) => !isCell(view, move)) && view.pending)
          notify(`Ainthu: ${inWords(moves)}.`);
      });
    } catch (error) {
      this.#trouble = causeOf(error);
      this.#draw();
    }
  }

  async #findHint() {
    const position = positionOf(this.#match);
    setStatus("Looking for a hint", { isBusy: true });
    const request = { position, level: 100, millis: HINT_MILLIS, seed: this.#match.seed };
    const hint = await search({ type: "act", ...request }).finally(() => this.#draw());
    if (!hint) return;
    this.#hint = hint;
    announce(`Hint: ${inWords(hint)}.`);
    this.#draw();
    await this.#solved.solve();
  }

  /** @param {View} view */
  #status(view) {
    const { resigned, terms } = this.#match;
    const winner = resigned ? other(this.#held(resigned)) : view.ending?.winner;
    const duty = view.pending?.duty;
    if (terms.seat === "both") {
      if (resigned && winner) return `${playerName(view, winner)} wins by resignation`;
      return duty && !view.ending
        ? `${playerName(view, this.#held(view.seat))}: ${duty}`
        : standing(view);
    }
    if (resigned) return "You have resigned";
    if (view.ending) {
      const result = winner === this.#held(terms.seat) ? "You win" : "Ainthu wins";
      return `${winner ? result : "A draw"}: ${view.ending.reason}`;
    }
    return this.#isPersonsTurn ? capitalised(duty ?? "your move") : "Ainthu is thinking";
  }

  #draw() {
    const view = this.#view;
    if (!view || !this.element.isConnected) return;
    const isTurn = this.#isPersonsTurn;
    /** @type {Mark[]} */
    const marks = [
      ...(view.pending?.offers ?? []).map((cell, at) => offerMark(view, cell, at)),
      ...this.#solved.marks((move) => this.#moveInput.holds(move)),
      ...this.#hint.map(
        (move) => /** @type {Mark} */ ({ spot: spotOf(view.picture, move), kind: "hint" }),
      ),
      ...this.#moveInput.marks(view),
    ];
    const inHand = isTurn ? this.#moveInput.piece(view) : null;
    board.show(
      {
        picture: view.picture,
        inHand,
        onPick: (spot) => isTurn && this.#moveInput.pick(view, spot),
      },
      marks,
    );
    setStatus(this.#trouble ? "Ainthu cannot move" : this.#status(view), {
      view,
      colour: this.#isOver ? view.ending?.winner : view.mover,
      isBusy: !this.#isOver && !isTurn && !this.#trouble,
    });
    fill(this.#actions, ...this.#buttons(view));
  }

  /** @param {View} view */
  #buttons(view) {
    const [match, isTurn, isOver] = [this.#match, this.#isPersonsTurn, this.#isOver];
    /** @type {(label: string, change: (match: Match) => Match | null, deeds: string) => HTMLElement} */
    const changing = (label, change, deeds) =>
      button(label, () => inTurn(() => this.#become(change(this.#match) ?? this.#match, deeds)), {
        disabled: !change(match),
      });
    const resigned = (/** @type {Match} */ it) =>
      isOver ? null : { ...it, resigned: it.terms.seat === "both" ? view.seat : it.terms.seat };
    const choices = isTurn ? (view.pending?.choices ?? []) : [];
    const mayReview = isOver && match.terms.game.rule !== null && view.path.length > 1;
    return [
      this.#trouble && html("p", { class: "bad-news", role: "alert" }, this.#trouble),
      html(
        "div",
        { class: "row even" },
        this.#trouble &&
          button("Try again", () => inTurn(() => this.enter()), { class: "primary" }),
        ...choices.map((it) =>
          button(CHOICES[it] ?? it, () => inTurn(() => this.#play(it)), { class: "primary" }),
        ),
        ...(isTurn ? this.#moveInput.buttons(view) : []),
        mayReview && button("Review this game", () => this.#leave("review"), { class: "primary" }),
        isOver &&
          button("Play again", () => inTurn(() => this.begin(newMatch(match.terms, match.start))), {
            class: mayReview ? "" : "primary",
          }),
      ),
      html(
        "div",
        { class: "row even" },
        button("Hint", () => this.#findHint().catch(complain), { disabled: !isTurn }),
        changing("Undo", undone, "Undone."),
        changing("Redo", redone, "Redone."),
        changing("Resign", resigned, "Resigned."),
      ),
      this.#hint.length > 0 &&
        html("p", { id: "hint", class: "good-news" }, `Hint: ${inWords(this.#hint)}`),
      SolvedSwitch.suits(view) && this.#solved.control(),
    ];
  }

  /** @param {View} view */
  #drawAbout(view) {
    const { terms } = this.#match;
    /** @type {(colour: Colour, at: number) => HTMLElement} */
    const player = (colour, at) => {
      const who = isPerson(this.#match, this.#held(colour)) ? "You" : "Ainthu";
      const name = terms.seat === "both" ? playerName(view, colour) : who;
      const isPlain = terms.seat !== "both" && view.players[0] === "First";
      return html(
        "span",
        { class: "player" },
        token(view, colour),
        name,
        isPlain && ` (${view.players[at].toLowerCase()})`,
        view.points && `: ${view.points[at]} points`,
      );
    };
    /** @param {number} level */
    const setLevel = (level) => {
      this.#match = { ...this.#match, terms: { ...this.terms, level } };
      this.#keep();
    };
    const opening = this.#catalogue.openings.find((it) => it.rule === terms.opening)?.title;
    const named =
      terms.game.rule === "renju" &&
      view.opening_name &&
      `The opening is ${capitalised(view.opening_name)}.`;
    fill(
      this.#about,
      html(
        "div",
        { class: "row apart" },
        html("h2", {}, gameTitle(this.#catalogue, terms.game), opening && `, ${opening}`),
        button("New game", () => this.#askSetup(), { class: "primary" }),
      ),
      html("p", { id: "rules", class: "quiet" }, view.rules, named && ` ${named}`),
      html("div", { id: "players", class: "row" }, player("black", 0), player("white", 1)),
      terms.seat !== "both" && levelSlider(terms.level, setLevel),
      button("Analyse this position", () => this.#leave("analyse")),
    );
  }

  #askSetup() {
    const accept = (/** @type {GameSetup} */ terms) => this.begin(newMatch(terms));
    askSetup({
      title: "New game",
      catalogue: this.#catalogue,
      terms: this.terms,
      hasPlayers: true,
      accept,
    });
  }

  /** @param {"analyse" | "review"} screen */
  #leave(screen) {
    inTurn(() => {
      const shown = this.shown();
      if (!shown) return;
      return screen === "review"
        ? this.#navigation.review(shown.study, shown.position)
        : this.#navigation.analyse(shown.study);
    });
  }
}

/**
 * @param {View} view
 * @param {string} move
 */
function isCell(view, move) {
  return spotOf(view.picture, move) >= 0;
}

/** @param {string[]} moves */
function inWords(moves) {
  return moves.map((move) => CHOICES[move]?.toLowerCase() ?? move).join(", ");
}

/**
 * @param {View} view
 * @param {string} cell
 * @param {number} at
 * @returns {Mark}
 */
function offerMark(view, cell, at) {
  return {
    spot: spotOf(view.picture, cell),
    kind: "ghost",
    colour: "black",
    text: String.fromCharCode(65 + at),
  };
}
