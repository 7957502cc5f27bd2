// Reviewing a game, and trying again at its mistakes.

import { ask, search, stopSearch } from "../engine/engine.js";
import {
  hasBetter,
  leavesInWords,
  markInWords,
  ReviewBrowser,
  titleOf,
} from "../review/browser.js";
import { USUAL_SETUP } from "../state/match.js";
import { settings } from "../state/settings.js";
import { keep, MOST_KEPT, recall } from "../state/storage.js";
import {
  addressOf,
  attach,
  childOf,
  endOf,
  NO_DETAILS,
  studyOf,
  trailOf,
  Variations,
} from "../state/variations.js";
import { t } from "../text/text.js";
import { button, fill, html } from "../ui/dom.js";
import { announce, complain } from "../ui/notices.js";
import { MoveInput, refuseFoul } from "./move-input.js";
import { board, inTurn, setStatus } from "./stage.js";

/** @import { Details, MoveReview, Position, Reviewed, Study, View } from "../engine/messages" */
/** @import { Branch } from "../state/variations.js" */
/** @import { Navigation, Screen } from "./stage.js" */

const ATTEMPT_MILLIS = 500;

export class ReviewScreen {
  #navigation;
  #sources;
  /** @type {{ reviewed: Reviewed, details: Details, study?: Study } | null} */
  #kept = recall("review");
  /** Whether a review was begun, and has not ended. */
  #isUnfinished = false;
  #browser = new ReviewBrowser(board);
  element = html("div", { class: "stack" });

  /**
   * @param {Navigation} navigation
   * @param {[label: string, screen: Screen][]} sources Where there may be a game to review.
   */
  constructor(navigation, sources) {
    this.#navigation = navigation;
    this.#sources = sources;
    this.#browser.onMove = (ply) => keep("reviewed-ply", ply);
    this.#browser.onTry = (move) => inTurn(() => this.#setTask(move));
  }

  async enter() {
    stopSearch();
    const offers = this.#sources.flatMap(([label, screen]) => {
      const shown = screen.shown();
      const end = shown?.end ?? shown?.position;
      if (!shown || !end?.game.rule || !end.path.some((step) => step.played)) return [];
      return button(label, () => inTurn(() => this.begin(shown.study, end)));
    });
    if (!this.#kept) {
      const { game } = USUAL_SETUP;
      board.show(await ask({ type: "view", position: { game, opening: null, path: [] } }));
      setStatus(this.#isUnfinished ? t("The review was stopped") : t("Nothing is reviewed yet"));
      const words = t(
        "A review finds each player's mistakes in a game of five in a row, and what was better. Play a game or open one first.",
      );
      return fill(this.element, html("div", { class: "card" }, html("p", {}, words), ...offers));
    }
    const analyse = () => {
      const { tree, line } = this.#annotated();
      return this.#navigation.analyse(tree.toStudy(), addressOf(line[this.#browser.ply]));
    };
    setStatus(titleOf(this.#kept.reviewed));
    fill(
      this.element,
      this.#browser.element,
      html(
        "div",
        { class: "row even" },
        button(t("Analyse from here"), () => inTurn(analyse)),
        ...offers,
      ),
    );
    this.#browser.open(this.#kept.reviewed, recall("reviewed-ply"));
  }

  shown() {
    return (
      this.#kept && {
        study: this.#annotated().tree.toStudy(),
        position: this.#after(this.#browser.ply),
      }
    );
  }

  /**
   * @param {Study} study The tree that the game is a line of.
   * @param {Position} position The end of the game.
   */
  async begin(study, position) {
    const { details } = study;
    board.show(await ask({ type: "view", position }));
    [this.#kept, this.#isUnfinished] = [null, true];
    keep("review", null);
    setStatus(t("Reviewing the game"), { isBusy: true });
    const bar = html("progress", { value: 0, "aria-label": t("How much is reviewed") });
    const stop = button(t("Stop"), () => inTurn(() => this.enter()));
    fill(this.element, html("div", { class: "card" }, bar, stop));
    stop.focus({ preventScroll: true });
    const { names, opening_rule } = details;
    const mainLine = trailOf(endOf(new Variations(study).root)).filter((it) => it.node.played);
    const times = mainLine.map((it) => it.node.millis ?? 0);
    const request = { position, names, opening_rule, times, millis: settings.reviewMillis };
    search(
      { type: "review", ...request },
      { onProgress: (value) => Object.assign(bar, { value }) },
    ).then(
      (reviewed) => {
        if (!reviewed) return;
        [this.#kept, this.#isUnfinished] = [{ reviewed, details, study }, false];
        keep("review", study.nodes.length <= MOST_KEPT ? this.#kept : { reviewed, details });
        keep("reviewed-ply", null);
        announce(t("The review is ready."));
        inTurn(() => this.element.isConnected && this.enter());
      },
      (error) => {
        complain(error);
        inTurn(() => this.element.isConnected && this.enter());
      },
    );
  }

  /**
   * @param {number} ply
   * @returns {Position}
   */
  #after(ply) {
    if (!this.#kept) throw new Error(t("Nothing is reviewed yet"));
    const { game, start, moves } = this.#kept.reviewed;
    const played = moves.slice(0, ply).map(({ move, colour }) => ({ played: move, colour }));
    return { game, opening: null, path: [start, ...played] };
  }

  /**
   * The game's own tree, with each mistake named and its better line beside it. `line` has the
   * branch before the first move, and then one for each.
   */
  #annotated() {
    const { game, path } = this.#after(Infinity);
    const moves = this.#kept?.reviewed.moves ?? [];
    const bare = studyOf(game, path, this.#kept?.details ?? NO_DETAILS);
    const [tree, line] = lineIn(this.#kept?.study ?? bare, moves) ?? lineIn(bare, moves) ?? [];
    if (!tree || !line) throw new Error(t("the review does not fit its game"));
    for (const move of moves.filter((it) => it.mark || it.lost)) {
      const { node } = line[move.ply];
      const remark = t("{words}.", { words: markInWords(move) });
      if (!node.comment?.includes(remark))
        node.comment = [node.comment, remark].filter(Boolean).join("\n\n");
      if (hasBetter(move))
        attach(
          move.line.reduce((branch, played) => childOf(branch, { played }), line[move.ply - 1]),
        );
    }
    return { tree, line };
  }

  /** @param {MoveReview} mistake */
  async #setTask(mistake) {
    stopSearch();
    const position = this.#after(mistake.ply - 1);
    const view = await ask({ type: "view", position });
    const hand = new MoveInput(
      (move) => inTurn(() => this.#attempt(mistake, view, move)),
      () => {},
    );
    hand.reset();
    board.show({
      picture: view.picture,
      inHand: view.mover,
      onPick: (spot) => hand.pick(view, spot),
    });
    setStatus(t("Find a better move than {move}", { move: mistake.move }), {
      view,
      colour: view.mover,
    });
    const best = { win_chance: mistake.best_win_chance, result: mistake.best_result };
    this.#drawTask(
      mistake,
      html("p", {}, leavesInWords(t("The best move"), mistake.colour, best)),
      hand.form,
    );
  }

  /**
   * @param {MoveReview} mistake
   * @param {View} before
   * @param {string} played
   */
  async #attempt(mistake, before, played) {
    refuseFoul(before, played);
    const start = this.#after(mistake.ply - 1);
    const position = { ...start, path: [...start.path, { played }] };
    const view = await ask({ type: "view", position });
    board.show({ picture: view.picture });
    setStatus(t("Judging {move}", { move: played }), { isBusy: true });
    search({ type: "attempt", position, millis: ATTEMPT_MILLIS }).then((judged) => {
      if (!judged) return;
      // A second search may see less than the review did, and overrules it only by a proof.
      const { best_win_chance: win_chance, best_result: result } = mistake;
      const isReviewed = played === mistake.best && judged.result === "unknown";
      const own = isReviewed ? { win_chance, result } : judged;
      const leaves = played === mistake.move ? mistake : own;
      const isBetter = leaves.result === "win" || leaves.win_chance > mistake.win_chance;
      const isGood = isBetter && (played === mistake.best || judged.mark === null);
      const worth = leavesInWords(played, mistake.colour, leaves);
      const words = t(isGood ? "Well found: {worth}" : "Not that one: {worth}", { worth });
      setStatus(isGood ? t("That is a good move") : t("There is a better move"));
      announce(words);
      const playOn = () => this.#navigation.play(position.game, view.path, mistake.colour);
      this.#drawTask(
        mistake,
        html("p", { id: "attempt", class: isGood ? "good-news" : "bad-news" }, words),
        html(
          "div",
          { class: "row even" },
          button(t("Try again"), () => inTurn(() => this.#setTask(mistake)), {
            class: isGood ? "" : "primary",
          }),
          !view.ending && button(t("Play on from here"), () => inTurn(playOn)),
        ),
      );
    }, complain);
  }

  /**
   * @param {MoveReview} mistake
   * @param {HTMLElement[]} parts
   */
  #drawTask(mistake, ...parts) {
    const showBetter = () => this.enter().then(() => this.#browser.go(mistake.ply, "line"));
    const exits = html(
      "div",
      { class: "row even" },
      button(t("Show me"), () => inTurn(showBetter)),
      button(t("Back to the review"), () => inTurn(() => this.enter())),
    );
    fill(this.element, html("div", { class: "card" }, ...parts, exits));
  }
}

/**
 * A copy of the study, and the first of its lines that ends with these moves.
 *
 * @param {Study} study
 * @param {MoveReview[]} moves
 * @returns {[Variations, Branch[]] | undefined}
 */
function lineIn(study, moves) {
  const tree = new Variations(study);
  for (const end of tree.branches()) {
    if (end.node.played !== moves.at(-1)?.move) continue;
    const line = trailOf(end)
      .filter((it) => it.node.played)
      .slice(-moves.length);
    const before = line[0].parent;
    if (before && moves.every(({ move }, at) => line[at]?.node.played === move))
      return [tree, [before, ...line]];
  }
}
