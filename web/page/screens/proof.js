// "Is it a win?", and defending against the proof by hand.

import { spotOf } from "../board/spots.js";
import { ask, search } from "../engine/engine.js";
import { settings } from "../state/settings.js";
import { t } from "../text/text.js";
import { button, fill, html } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { announce, causeOf, complain } from "../ui/notices.js";
import { base64Of } from "../ui/upload.js";
import { MoveInput, refuseFoul } from "./move-input.js";
import { board, inTurn, other, playerName, setStatus, standing } from "./stage.js";

/** @import { Mark } from "../board/drawing.js" */
/** @import { Colour, Defended, Position, Proved, View } from "../engine/messages" */

/**
 * @typedef {object} Exits
 * @property {(line: string[]) => unknown} onDone Given the moves to add to the study.
 * @property {(seat: Colour) => unknown} onPlay Where there is no proof to defend against.
 */

export class ProofTrial {
  #position;
  #start;
  #exits;
  /** @type {Blob | null} */
  #proof = null;
  /** What the back end holds the proof under. */
  #name = String(Math.random());
  #verdict = html("div", { id: "proved", class: "stack" });
  #actions = html("div", { class: "stack" });
  /** @type {string[]} */
  #tries = [];
  /** Each run of tries that has been made, so that those can be ticked off. */
  #tried = new Set([""]);
  /** @type {View} */
  #view;
  #moveInput = new MoveInput(
    (move) => inTurn(() => this.#try(move)),
    () => {},
  );
  element = html("div", { class: "card" }, this.#verdict, this.#actions);

  /**
   * @param {Position} position
   * @param {View} view
   * @param {Exits} exits
   */
  constructor(position, view, exits) {
    this.#position = position;
    this.#start = this.#view = view;
    this.#exits = exits;
  }

  /** @param {boolean} isFull Whether the win may need quiet moves. */
  async begin(isFull = false) {
    board.show({ picture: this.#start.picture });
    setStatus(t("Looking for a forced win"), { isBusy: true });
    fill(
      this.#verdict,
      html(
        "p",
        {},
        t("This may take up to {seconds|second|seconds}.", {
          seconds: settings.proofMillis / 1000,
        }),
      ),
    );
    fill(
      this.#actions,
      button(t("Stop"), () => this.#exits.onDone([])),
    );
    this.element.querySelector("button")?.focus({ preventScroll: true });
    const [position, millis] = [this.#position, settings.proofMillis];
    const request = { position, millis, is_full: isFull, name: this.#name };
    const proved = await search({ type: "prove", ...request }).catch(causeOf);
    if (proved) inTurn(() => this.element.isConnected && this.#conclude(proved, isFull));
  }

  /** @param {Blob} proof A file with a proof of the position. */
  take(proof) {
    this.#proof = proof;
    board.show({ picture: this.#start.picture });
    fill(
      this.#actions,
      button(t("Stop"), () => this.#exits.onDone([])),
    );
    this.#defend([]);
  }

  /**
   * @param {Proved | string} proved The result, or why there is none.
   * @param {boolean} wasFull
   */
  async #conclude(proved, wasFull) {
    const view = this.#start;
    const result = typeof proved === "string" ? "unknown" : proved.result;
    const winner = result === "win" ? view.mover : result === "loss" && other(view.mover);
    const [headline, detail] = winner
      ? [
          t("{player} wins by force.", { player: playerName(view, winner) }),
          t("It is proved against every defence."),
        ]
      : withoutWinner(proved, playerName(view, view.mover), wasFull);
    const checked = typeof proved !== "string" && proved.positions;
    fill(
      this.#verdict,
      html("h2", {}, headline),
      html(
        "p",
        {},
        detail,
        checked ? ` ${t("Checking that took {checked|position|positions}.", { checked })}` : "",
      ),
    );
    announce(`${headline} ${detail}`);
    if (typeof proved !== "string" && proved.proof) {
      this.#proof = new Blob([proved.proof]);
      return this.#defend([]);
    }
    setStatus(standing(view), { view, colour: view.mover });
    fill(
      this.#actions,
      winner &&
        button(t("Defend against the engine"), () => this.#exits.onPlay(other(winner)), {
          class: "primary",
        }),
      !winner &&
        !wasFull &&
        result !== "draw" &&
        this.#position.game.rule &&
        button(t("Look for a quiet win"), () => this.begin(true), { class: "primary" }),
      button(t("Back to the analysis"), () => this.#exits.onDone([])),
    );
  }

  #save() {
    const proof = this.#proof;
    if (proof) download(proof instanceof File ? proof.name : "proof.json", proof);
  }

  /** @param {string} move */
  #try(move) {
    refuseFoul(this.#view, move);
    this.#defend([...this.#tries, move]);
  }

  /** @param {string[]} tries */
  #defend(tries) {
    this.#answer(tries).then(
      (answer) => answer && inTurn(() => this.element.isConnected && this.#show(tries, answer)),
      complain,
    );
  }

  /**
   * Sends the proof only if the back end does not hold it.
   *
   * @param {string[]} tries
   */
  async #answer(tries) {
    const request = { name: this.#name, tries };
    const held = await search({ type: "defend", ...request, base64: null });
    if (held?.is_held !== false || !this.#proof) return held;
    const words = t("Verifying the proof");
    const bar = html("progress", { value: 0, "aria-label": words });
    setStatus(words, { isBusy: true });
    fill(this.#verdict, bar);
    const base64 = await base64Of(this.#proof);
    if (!this.element.isConnected) return null;
    const onProgress = (/** @type {number} */ value) => Object.assign(bar, { value });
    const answer = await search({ type: "defend", ...request, base64 }, { onProgress }).catch(
      (error) => {
        this.#exits.onDone([]);
        throw error;
      },
    );
    if (!answer) return null;
    fill(this.#verdict, html("p", {}, t("It is proved against every defence.")));
    return answer;
  }

  /**
   * @param {string[]} tries
   * @param {Defended} answer
   */
  async #show(tries, { line, defences }) {
    this.#moveInput.reset();
    if (!this.#moveInput.form.isConnected) this.element.append(this.#moveInput.form);
    const path = [...this.#position.path, ...line.map((played) => ({ played }))];
    const view = await ask({ type: "view", position: { ...this.#position, path } });
    [this.#tries, this.#view] = [tries, view];
    this.#tried.add(tries.join());

    /** @type {Mark[]} */
    const marks = defences.map((move) => {
      const spot = spotOf(view.picture, move);
      return this.#tried.has([...tries, move].join())
        ? { spot, kind: "loss", text: "×" }
        : { spot, kind: "dot" };
    });
    const onPick = (/** @type {number} */ spot) => !view.ending && this.#moveInput.pick(view, spot);
    board.show({ picture: view.picture, inHand: view.ending ? null : view.mover, onPick }, marks);
    const status = view.ending
      ? standing(view)
      : t(view.mover === "black" ? "Defend as black" : "Defend as white");
    setStatus(status, { view, colour: view.ending?.winner ?? view.mover });
    const move = line.at(-1);
    announce(`${move ? t("The proof plays {move}.", { move }) : ""} ${status}.`);

    const moves = defences.join(", ");
    const goingOn = moves
      ? t("Try any move. The ones to try first are {moves}.", { moves })
      : t("Try any move.");
    const ended =
      tries.length > 0
        ? t("That defence fails. Take it back and try another.")
        : t("It wins at once, so there is no defence to try.");
    const advice = view.ending ? ended : goingOn;
    /** @type {(label: string, kept: () => string[]) => HTMLElement} */
    const back = (label, kept) =>
      button(label, () => inTurn(() => this.#defend(kept())), { disabled: tries.length === 0 });
    fill(
      this.#actions,
      html("p", { id: "advice", class: "quiet" }, advice),
      html(
        "div",
        { class: "row even" },
        back(t("Take back"), () => this.#tries.slice(0, -1)),
        back(t("Start again"), () => []),
      ),
      html(
        "div",
        { class: "row even" },
        button(t("Keep this line"), () => this.#exits.onDone(line)),
        button(t("Save the proof"), () => this.#save()),
      ),
      button(t("I am convinced"), () => this.#exits.onDone([]), { class: "primary" }),
    );
  }
}

/**
 * A headline and its detail.
 *
 * @param {Proved | string} proved
 * @param {string} player Who is to move.
 * @param {boolean} wasFull
 */
function withoutWinner(proved, player, wasFull) {
  if (typeof proved === "string") return [t("Unknown."), proved];
  if (proved.is_unchecked)
    return [
      t("Unknown."),
      t(
        "A proof was found, but the time ran out before it was checked. Settings can allow longer.",
      ),
    ];
  if (proved.result === "draw") return [t("It is a draw."), t("Neither side can force a win.")];
  if (proved.result === "none" && !wasFull)
    return [
      t("{player} has no win by threats.", { player }),
      t("Every chain of threats was tried. There may still be a quieter win."),
    ];
  return [
    t("Unknown."),
    t("No forced win was found in the time. That does not mean there is none."),
  ];
}
