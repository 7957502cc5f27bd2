// Playing a game: against the engine, or two people at one board.

import { spotOf } from "../board/spots.js";
import { ask, prepare, search, stopSearch } from "../engine/engine.js";
import { Filing, readEntry } from "../state/filing.js";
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
import { fromEngine, t } from "../text/text.js";
import { button, capitalised, fill, html } from "../ui/dom.js";
import { announce, causeOf, complain, messageOf, notify } from "../ui/notices.js";
import { dueInWords, guidesOf } from "./due.js";
import { MoveInput, refuseFoul } from "./move-input.js";
import { CHOICES, dutyInWords, OPENING_SENTENCES, offerMarks, openingCard } from "./opening.js";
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
/** @import { Place } from "../engine/library" */
/** @import { Match, GameSetup } from "../state/match.js" */
/** @import { Navigation } from "./stage.js" */

const HINT_MILLIS = 700;
/** An instant reply is hard to follow. */
const LEAST_REPLY_MILLIS = 250;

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
  #solved = new SolvedSwitch({
    onChange: () => this.#draw(),
    onMarks: () => this.#view && this.element.isConnected && board.mark(this.#marks(this.#view)),
  });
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
      complain(t("the game that was kept cannot be shown: {cause}", { cause: messageOf(error) }));
    }
  }

  shown() {
    const [view, { terms, resigned }] = [this.#view, this.#match];
    if (!view) return null;
    const name = (/** @type {Colour} */ colour) =>
      isPerson(this.#match, this.#held(colour))
        ? ""
        : t("Ainthu, level {level}", { level: terms.level });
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
    const view = await ask({ type: "view", position: positionOf(match) });
    if (match.terms.seat !== "both" && !place) await prepare(view);
    if (this.#match.done.length > 1 && !this.#isOver)
      notify(t("Your unfinished game is in the library."));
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
    const players = seat === "both" ? t("Two people") : t("Against level {level}", { level });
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
    // A search that needs them will say if they are missing.
    prepare(view).catch(() => {});
    this.#moveInput.reset(
      this.#catalogue.games.find((it) => it.name === match.terms.game.name)?.example,
    );
    this.#draw();
    this.#drawAbout(view);
    const due =
      this.#isOver || this.#isPersonsTurn ? `${this.#status(view)}. ${dueInWords(view)}` : "";
    if (deeds) announce(`${deeds} ${due}`);
    if (this.#isPersonsTurn) this.#solved.solve();
    else if (!this.#isOver) this.#letEngineAct(view);
  }

  /** @param {string} move */
  async #play(move) {
    if (!this.#view || !this.#isPersonsTurn) return;
    refuseFoul(this.#view, move);
    const { seat } = this.#view;
    await this.#become(after(this.#match, seat, [move]), this.#told(seat, [move]));
  }

  /** @param {Colour} seat */
  #nameOf(seat) {
    if (this.terms.seat !== "both") return isPerson(this.#match, seat) ? t("You") : "Ainthu";
    // Under an opening rule the colours may change hands.
    if (this.terms.opening || !this.#view)
      return seat === "black" ? t("The first player") : t("The second player");
    return playerName(this.#view, seat);
  }

  /**
   * @param {Colour} seat
   * @param {string[]} moves
   */
  #told(seat, moves) {
    return t("{who}: {deeds}.", { who: this.#nameOf(seat), deeds: inWords(moves) });
  }

  /** @param {View} view */
  async #letEngineAct(view) {
    const { level, millis } = this.terms;
    const position = positionOf(this.#match);
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_REPLY_MILLIS));
    try {
      const wins = await this.#solved.winningMoves(position, view);
      const { seed } = this.#match;
      const moves =
        wins?.length === 0 ? await search({ type: "act", position, level, millis, seed }) : wins;
      await pause;
      inTurn(async () => {
        if (!moves || this.#view !== view) return;
        await this.#become(after(this.#match, view.seat, moves), this.#told(view.seat, moves));
      });
    } catch (error) {
      this.#trouble = causeOf(error);
      this.#draw();
    }
  }

  async #findHint() {
    const position = positionOf(this.#match);
    setStatus(t("Looking for a hint"), { isBusy: true });
    const request = { position, level: 100, millis: HINT_MILLIS, seed: this.#match.seed };
    const hint = await search({ type: "act", ...request }).finally(() => this.#draw());
    if (!hint) return;
    this.#hint = hint;
    this.#moveInput.takeUp(hint[0]);
    announce(t("Hint: {moves}", { moves: inWords(hint) }));
    this.#draw();
    await this.#solved.solve();
  }

  /** @param {View} view */
  #status(view) {
    const { resigned, terms } = this.#match;
    const winner = resigned ? other(this.#held(resigned)) : view.ending?.winner;
    const duty = view.pending && !view.ending && dutyInWords(view.pending, view.mover);
    if (terms.seat === "both") {
      if (resigned && winner)
        return t("{player} wins by resignation", { player: playerName(view, winner) });
      return duty
        ? t("{who}: {duty}", { who: this.#nameOf(view.seat), duty: duty.toLowerCase() })
        : standing(view);
    }
    if (resigned) return t("You have resigned");
    if (view.ending && winner) {
      const reason = fromEngine(view.ending.reason);
      return t(winner === this.#held(terms.seat) ? "You win: {reason}" : "Ainthu wins: {reason}", {
        reason,
      });
    }
    if (view.ending) return standing(view);
    return this.#isPersonsTurn ? duty || t("Your move") : t("Ainthu is thinking");
  }

  /**
   * @param {View} view
   * @returns {Mark[]}
   */
  #marks(view) {
    /** @type {Mark[]} */
    const hints = this.#hint.map((move) => ({ spot: spotOf(view.picture, move), kind: "hint" }));
    return [
      ...offerMarks(view),
      ...this.#solved.marks((move) => this.#moveInput.holds(move)),
      ...hints,
      ...this.#moveInput.marks(view),
    ];
  }

  #draw() {
    const view = this.#view;
    if (!view || !this.element.isConnected) return;
    const isTurn = this.#isPersonsTurn;
    const isPlacing = (view.pending?.duty ?? "place") === "place";
    const inHand = isTurn ? this.#moveInput.piece(view) : null;
    board.show(
      {
        picture: view.picture,
        guides: guidesOf(view),
        inHand,
        onHover: (spot) => this.#solved.pointAt(spot, (move) => this.#moveInput.holds(move)),
        onPick: (spot) => isTurn && this.#moveInput.pick(view, spot),
      },
      this.#marks(view),
    );
    setStatus(this.#trouble ? t("Ainthu cannot move") : this.#status(view), {
      view,
      colour: this.#isOver ? view.ending?.winner : isPlacing ? view.mover : this.#held(view.seat),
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
    const mayReview = isOver && match.terms.game.rule !== null && view.path.length > 1;
    return [
      this.#trouble && html("p", { class: "bad-news", role: "alert" }, this.#trouble),
      openingCard(view, {
        nameOf: (seat) => this.#nameOf(seat),
        held: isTurn ? this.#held(view.seat) : null,
        choose: (choice) => inTurn(() => this.#play(choice)),
      }),
      html(
        "div",
        { class: "row even" },
        this.#trouble &&
          button(t("Try again"), () => inTurn(() => this.enter()), { class: "primary" }),
        ...(isTurn ? this.#moveInput.buttons(view) : []),
        mayReview &&
          button(t("Review this game"), () => this.#leave("review"), { class: "primary" }),
        isOver &&
          button(
            t("Play again"),
            () => inTurn(() => this.begin(newMatch(match.terms, match.start))),
            {
              class: mayReview ? "" : "primary",
            },
          ),
      ),
      html(
        "div",
        { class: "row even" },
        button(t("Hint"), () => this.#findHint().catch(complain), { disabled: !isTurn }),
        changing(t("Undo"), undone, t("Undone.")),
        changing(t("Redo"), redone, t("Redone.")),
        changing(t("Resign"), resigned, t("Resigned.")),
      ),
      this.#hint.length > 0 &&
        html(
          "p",
          { id: "hint", class: "good-news" },
          t("Hint: {moves}", { moves: inWords(this.#hint) }),
        ),
      SolvedSwitch.suits(view) && this.#solved.control(),
    ];
  }

  /** @param {View} view */
  #drawAbout(view) {
    const { terms } = this.#match;
    /** @type {(colour: Colour, at: number) => HTMLElement} */
    const player = (colour, at) => {
      const name = this.#nameOf(this.#held(colour));
      const isPlain = terms.seat !== "both" && view.players[0] === "First";
      return html(
        "span",
        { class: "player" },
        token(view, colour),
        name,
        isPlain && ` (${playerName(view, colour).toLowerCase()})`,
        view.points && `: ${t("{points|point|points}", { points: view.points[at] })}`,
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
      t("The opening is {name}.", { name: capitalised(view.opening_name) });
    const sentences = [
      ...view.rules.map(fromEngine),
      terms.opening && OPENING_SENTENCES[terms.opening],
      named,
    ];
    fill(
      this.#about,
      html(
        "div",
        { class: "row apart" },
        html(
          "h2",
          {},
          gameTitle(this.#catalogue, terms.game),
          opening && `, ${fromEngine(opening)}`,
        ),
        button(t("New game"), () => this.#askSetup(), { class: "primary" }),
      ),
      html("p", { id: "rules", class: "quiet" }, sentences.filter(Boolean).join(" ")),
      html("div", { id: "players", class: "row" }, player("black", 0), player("white", 1)),
      terms.seat !== "both" && levelSlider(terms.level, setLevel),
      button(t("Analyse this position"), () => this.#leave("analyse")),
    );
  }

  #askSetup() {
    const accept = (/** @type {GameSetup} */ terms) => this.begin(newMatch(terms));
    askSetup({
      title: t("New game"),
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

/** @param {string[]} moves */
function inWords(moves) {
  return moves.map((move) => CHOICES[move]?.toLowerCase() ?? move).join(", ");
}
