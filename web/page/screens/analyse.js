// Analysing: a tree of variations with comments, and the engine's view of each position in it.

import { spotOf } from "../board/spots.js";
import { ask, prepare, stopSearch } from "../engine/engine.js";
import { Filing, readEntry } from "../state/filing.js";
import { History } from "../state/history.js";
import { USUAL_SETUP } from "../state/match.js";
import { keep, recall } from "../state/storage.js";
import {
  addressOf,
  attach,
  childOf,
  detach,
  endOf,
  isAttached,
  promote,
  studyOf,
  Variations,
} from "../state/variations.js";
import { bothNames, t } from "../text/text.js";
import { toggle } from "../ui/controls.js";
import { button, fill, html, revealCurrent } from "../ui/dom.js";
import { announce, causeOf, notify } from "../ui/notices.js";
import { isTyping, stepper } from "../ui/stepper.js";
import { BookCard } from "./book.js";
import { guidesOf } from "./due.js";
import { Editor, edited } from "./editor.js";
import { Lines } from "./lines.js";
import { MoveInput, refuseFoul } from "./move-input.js";
import { moveChips } from "./moves.js";
import { ProofTrial } from "./proof.js";
import { askSetup } from "./setup.js";
import { board, gameTitle, inTurn, setStatus, standing } from "./stage.js";

/** @import { Mark } from "../board/drawing.js" */
/** @import { Catalogue, Colour, Study, View } from "../engine/messages" */
/** @import { Place } from "../engine/library" */
/** @import { GameSetup } from "../state/match.js" */
/** @import { Branch } from "../state/variations.js" */
/** @import { Direction } from "../ui/stepper.js" */
/** @import { Edit } from "./editor.js" */
/** @import { Navigation } from "./stage.js" */

/** Each line of a tree is checked before its rules are changed. */
const MOST_CHECKED_LINES = 5000;

export class AnalyseScreen {
  #catalogue;
  #navigation;
  #tree = new Variations(studyOf(USUAL_SETUP.game, [{}]));
  #at = this.#tree.root;
  /** @type {View | null} */
  #view = null;
  #filing = new Filing("study");
  #history = new History();
  /** The entry to fetch from the library, for a study that was too large for the tab to keep. */
  #awaited = "";

  #moveInput = new MoveInput(
    (move) => inTurn(() => this.#play([move])),
    () => this.#drawBoard(),
  );
  #lines = new Lines({
    onMarks: () => this.#main.isConnected && board.mark(this.#marks()),
    onLine: (line) => inTurn(() => this.#play(line)),
    onRest: () => this.#book.refresh(),
  });
  #book = new BookCard(
    (move) => inTurn(() => this.#play([move])),
    () => this.#comment.value,
  );
  #editor = new Editor(
    (edits, turn) => this.#edit(edits, turn),
    () => inTurn(() => this.#resume()),
  );
  #actions = html("div", { class: "row even" });
  #heading = html("div", { class: "row apart" });
  #chips = html("div", { id: "variations", class: "chips" });
  #pruning = html("div", { class: "row even" });
  /** Under the moves, and under the editor. */
  #undoing = [0, 1].map(() => html("div", { class: "row even" }));
  #comment = html("textarea", {
    id: "comment",
    rows: 2,
    "aria-label": t("Comment"),
    placeholder: t("A comment on this position"),
    input: () => this.#annotate(),
  });
  #main = html(
    "div",
    { class: "stack" },
    stepper((direction) => inTurn(() => this.#step(direction))),
    this.#comment,
    this.#lines.element,
    this.#actions,
    html("div", { class: "card" }, this.#heading, this.#chips, this.#pruning, this.#undoing[0]),
    this.#book.element,
    this.#moveInput.form,
  );
  element = html("div", {}, this.#main);

  /**
   * @param {Catalogue} catalogue
   * @param {Navigation} navigation
   */
  constructor(catalogue, navigation) {
    this.#catalogue = catalogue;
    this.#navigation = navigation;
    document.addEventListener("keydown", (event) => {
      const key = (event.ctrlKey || event.metaKey) && !isTyping(event) && event.key.toLowerCase();
      if (!this.#undoing.some((it) => it.isConnected) || (key !== "z" && key !== "y")) return;
      event.preventDefault();
      inTurn(() => this.#travel(key === "z" && !event.shiftKey ? "undo" : "redo"));
    });
    const { recalled, place, isFiled } = this.#filing;
    if (!recalled.study?.nodes?.length) {
      this.#awaited = place?.id ?? "";
      return;
    }
    this.#tree = new Variations(recalled.study);
    this.#at = this.#tree.find(recall("place") ?? []);
    if (!isFiled) this.#keep();
  }

  async enter() {
    const shown = this.#awaited ? this.reopen(this.#awaited, recall("place")) : this.#resume();
    await shown.catch(async (error) => {
      const blank = () => this.open(studyOf(USUAL_SETUP.game, [{}]));
      await (this.#awaited ? blank() : this.#go(this.#tree.root).catch(blank));
      notify(causeOf(error), { isError: true });
    });
  }

  shown() {
    return {
      study: this.#tree.toStudy(),
      position: this.#tree.position(this.#at),
      end: this.#tree.position(endOf(this.#at)),
    };
  }

  /**
   * Takes up another study. If it cannot be shown, the old one stays.
   *
   * @param {Study} study
   * @param {number[]} [address]
   * @param {Place | null} place Where it is in the library, unless it is new.
   */
  async open(study, address, place = null) {
    const tree = new Variations(study);
    const branch = address ? tree.find(address) : tree.first;
    const view = await ask({ type: "view", position: tree.position(branch) });
    if (this.#history.canUndo) notify(t("Your earlier analysis is in the library."));
    [this.#tree, this.#history, this.#awaited] = [tree, new History(), ""];
    this.#filing.begin(place);
    this.#keep(!place);
    fill(this.element, this.#main);
    this.#arrive(branch, view);
  }

  /**
   * @param {string} id An entry of the library.
   * @param {number[]} [address]
   */
  async reopen(id, address) {
    const { body, place } = await readEntry(id);
    await this.open(body.study, address, place);
  }

  #keep(isChanged = true) {
    const tree = this.#tree;
    let moves = -1;
    for (const _ of tree.branches()) moves++;
    const { comment, setup } = tree.root.node;
    const isBlank = moves === 0 && !comment && !setup?.length && !this.#filing.place;
    const players = bothNames(tree.details.names);
    const bodyOf = () => ({ study: tree.toStudy() });
    this.#filing.keep(
      { kind: "study", game: tree.game, players, moves },
      bodyOf,
      isChanged && !isBlank,
    );
  }

  /**
   * Makes an edit that can be undone.
   *
   * @param {Branch} to Where the board will be.
   * @param {() => unknown} change
   */
  #change(to, change, isTyping = false) {
    this.#history.apply(this.#at, to, change, isTyping);
    this.#keep();
  }

  /** @param {"undo" | "redo"} way */
  async #travel(way) {
    const branch = this.#history[way]();
    if (!branch) return;
    this.#at = branch;
    this.#keep();
    announce(way === "undo" ? t("Undone.") : t("Redone."));
    await this.#go(branch);
  }

  /** Leaves the editor or a proof. */
  async #resume() {
    const hadFocus = this.element.contains(document.activeElement);
    fill(this.element, this.#main);
    await this.#go(this.#at);
    if (hadFocus) this.#actions.querySelector("button")?.focus({ preventScroll: true });
  }

  /**
   * Goes to a branch, which joins the tree if it is new and legal.
   *
   * @param {Branch} branch
   */
  async #go(branch) {
    const view = await ask({ type: "view", position: this.#tree.position(branch) });
    if (!isAttached(branch)) this.#change(branch, () => attach(branch));
    if (branch !== this.#at) announce(`${branch.node.played ?? t("Set-up")}. ${standing(view)}.`);
    this.#arrive(branch, view);
  }

  /**
   * @param {Branch} branch
   * @param {View} view
   */
  #arrive(branch, view) {
    [this.#at, this.#view] = [branch, view];
    keep("place", addressOf(branch));
    this.#drawUndoing();
    if (this.#editor.element.isConnected) return this.#editor.show(view);
    if (!this.#main.isConnected) return;
    const [{ game }, position] = [this.#tree, this.#tree.position(branch)];
    // The search that needs them will say if they are missing.
    prepare(view).catch(() => {});
    this.#moveInput.reset(this.#catalogue.games.find((it) => it.name === game.name)?.example);
    this.#lines.study(position, view);
    this.#book.show(this.#catalogue.has_book && game.rule ? position : null);
    this.#comment.value = branch.node.comment ?? "";
    this.#drawBoard();
    this.#drawTree();
    const points = view.points ? ` (${view.points.join(" : ")})` : "";
    setStatus(standing(view) + points, {
      view,
      colour: view.ending ? view.ending.winner : view.mover,
    });
  }

  /** @param {Direction} direction */
  async #step(direction) {
    const at = this.#at;
    const targets = {
      start: this.#tree.root,
      back: at.parent,
      forward: at.children[0],
      end: endOf(at),
    };
    const target = targets[direction];
    if (target && target !== at) await this.#go(target);
  }

  /** @param {string[]} moves */
  async #play(moves) {
    if (!this.#view || moves.length === 0) return;
    refuseFoul(this.#view, moves[0]);
    const { movers } = this.#view;
    // A typed cell has several spellings, and the tree keeps the usual one.
    const position = this.#tree.position(this.#at);
    position.path.push(
      ...moves.map((played, at) => ({ played, colour: movers[at % movers.length] })),
    );
    const steps = (await ask({ type: "view", position })).path.slice(-moves.length);
    const end = steps.reduce(
      (branch, { played }, at) => childOf(branch, { played, colour: movers[at % movers.length] }),
      this.#at,
    );
    await this.#go(end);
  }

  /**
   * @param {Edit[]} edits
   * @param {Colour} [turn]
   */
  async #edit(edits, turn) {
    const [branch, node] = edited(this.#at, edits, turn ?? this.#view?.mover ?? "black");
    const view = await ask({ type: "view", position: this.#tree.position({ ...branch, node }) });
    this.#change(branch, () => attach(Object.assign(branch, { node })));
    this.#arrive(branch, view);
  }

  #annotate() {
    const node = { ...this.#at.node, comment: this.#comment.value || undefined };
    this.#change(this.#at, () => Object.assign(this.#at, { node }), true);
    this.#drawTree();
    this.#drawUndoing();
  }

  async #delete() {
    const branch = this.#at;
    const { parent } = branch;
    if (!parent) return;
    const view = await ask({ type: "view", position: this.#tree.position(parent) });
    this.#change(parent, () => detach(branch));
    this.#arrive(parent, view);
    announce(t("Deleted {move} and all after it.", { move: branch.node.played ?? t("Set-up") }));
  }

  #promote() {
    this.#change(this.#at, () => promote(this.#at));
    keep("place", addressOf(this.#at));
    this.#drawTree();
    this.#drawUndoing();
  }

  #drawUndoing() {
    const { canUndo, canRedo } = this.#history;
    for (const row of this.#undoing)
      fill(
        row,
        button(t("Undo"), () => inTurn(() => this.#travel("undo")), { disabled: !canUndo }),
        button(t("Redo"), () => inTurn(() => this.#travel("redo")), { disabled: !canRedo }),
      );
  }

  /** @returns {Mark[]} */
  #marks() {
    if (!this.#view) return [];
    const engine = this.#lines.marks((move) => this.#moveInput.holds(move));
    if (this.#lines.isPreviewing) return engine;
    const { picture } = this.#view;
    /** @type {Mark[]} */
    const next = this.#at.children.map(({ node }) => ({
      spot: spotOf(picture, node.played ?? ""),
      kind: "dot",
    }));
    /** @type {Mark[]} */
    const labels = (this.#at.node.labels ?? []).map(([cell, text]) => ({
      spot: spotOf(picture, cell),
      kind: "label",
      text,
    }));
    return [...next, ...labels, ...engine, ...this.#moveInput.marks(this.#view)];
  }

  #drawBoard() {
    const view = this.#view;
    if (!view || !this.#main.isConnected) return;
    const scene = {
      picture: view.picture,
      guides: guidesOf(view),
      inHand: view.ending ? null : this.#moveInput.piece(view),
      onPick: (/** @type {number} */ spot) => !view.ending && this.#moveInput.pick(view, spot),
      onHover: (/** @type {number} */ spot) =>
        this.#lines.pointAt(spot, (move) => this.#moveInput.holds(move)),
    };
    board.show(scene, this.#marks());
    const { game } = this.#tree;
    const disabled = Boolean(view.ending);
    fill(
      this.#actions,
      button(t("Is it a win?"), () => inTurn(() => this.prove()), { class: "primary", disabled }),
      game.rule && button(t("Edit stones"), () => inTurn(() => this.#startEditing())),
      button(
        t("Play from here"),
        () => inTurn(() => this.#navigation.play(game, view.path, view.mover)),
        {
          disabled,
        },
      ),
      ...this.#moveInput.buttons(view),
    );
  }

  #drawTree() {
    const [at, tree] = [this.#at, this.#tree];
    const names = bothNames(tree.details.names);
    fill(
      this.#heading,
      html("h3", {}, gameTitle(this.#catalogue, tree.game)),
      names && html("span", { id: "names", class: "quiet" }, names),
    );
    fill(this.#chips, ...moveChips(at, (branch) => inTurn(() => this.#go(branch))));
    revealCurrent(this.#chips);
    const review = () => this.#navigation.review(tree.toStudy(), tree.position(endOf(at)));
    fill(
      this.#pruning,
      addressOf(at).some(Boolean) &&
        button(t("Make main line"), () => inTurn(() => this.#promote())),
      button(t("Delete"), () => inTurn(() => this.#delete()), { disabled: !at.parent }),
      tree.game.rule &&
        button(t("Review"), () => inTurn(review), { disabled: !endOf(at).node.played }),
      button(t("New board"), () => this.#askBoard()),
    );
  }

  #startEditing() {
    if (!this.#view) return;
    stopSearch();
    fill(this.element, html("div", { class: "stack" }, this.#editor.element, this.#undoing[1]));
    this.#editor.show(this.#view);
    this.#editor.element.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {Blob} [proof] One of this position, to defend against in place of looking for one. */
  prove(proof) {
    const view = this.#view;
    if (!view) return;
    const trial = new ProofTrial(this.#tree.position(this.#at), view, {
      onDone: (line) => inTurn(() => this.#resume().then(() => this.#play(line))),
      onPlay: (seat) => inTurn(() => this.#navigation.play(this.#tree.game, view.path, seat, 100)),
    });
    fill(this.element, trial.element);
    if (proof) trial.take(proof);
    else trial.begin();
  }

  #askBoard() {
    let keepsMoves = false;
    const extra = toggle(t("Keep the moves, and change only the rules"), false, (isOn) => {
      keepsMoves = isOn;
    });
    /** @param {GameSetup} terms */
    const accept = async ({ game }) => {
      await prepare(await ask({ type: "view", position: { game, opening: null, path: [] } }));
      if (!keepsMoves) return this.open(studyOf(game, [{}]));
      const study = { ...this.#tree.toStudy(), game };
      await checkEveryLine(study);
      return this.open(study, addressOf(this.#at));
    };
    const terms = { ...USUAL_SETUP, game: this.#tree.game };
    askSetup({
      title: t("New board"),
      catalogue: this.#catalogue,
      terms,
      hasPlayers: false,
      extra,
      accept,
    });
  }
}

/**
 * Refuses a study unless all of it can be played and saved.
 *
 * @param {Study} study
 */
async function checkEveryLine(study) {
  const tree = new Variations(study);
  const ends = [...tree.branches()].filter((it) => it.children.length === 0);
  if (ends.length > MOST_CHECKED_LINES)
    throw new Error(
      t("the rules can be changed only for up to {most} lines", { most: MOST_CHECKED_LINES }),
    );
  for (const end of ends) await ask({ type: "view", position: tree.position(end) });
  if (study.game.rule) await ask({ type: "save", study, format: "sgf" });
}
