// "Is it a win?", and defending against the proof by hand.

import { spotOf } from "../board/spots.js";
import { ask, search } from "../engine/engine.js";
import { settings } from "../state/settings.js";
import { button, counted, fill, html } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { announce, causeOf } from "../ui/notices.js";
import { MoveInput, refuseFoul } from "./move-input.js";
import { board, inTurn, other, playerName, setStatus, standing } from "./stage.js";

/** @import { Mark } from "../board/drawing.js" */
/** @import { Colour, Position, Proved, View } from "../engine/messages" */

/**
 * @typedef {object} Exits
 * @property {(line: string[]) => unknown} onDone Given the moves to add to the study.
 * @property {(seat: Colour) => unknown} onPlay Where there is no proof to defend against.
 */

export class ProofTrial {
  #position;
  #start;
  #exits;
  #proof = "";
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

  async begin() {
    board.show({ picture: this.#start.picture });
    setStatus("Looking for a forced win", { isBusy: true });
    fill(
      this.#verdict,
      html("p", {}, `This may take up to ${settings.proofMillis / 1000} seconds.`),
    );
    fill(
      this.#actions,
      button("Stop", () => this.#exits.onDone([])),
    );
    this.element.querySelector("button")?.focus({ preventScroll: true });
    const request = { position: this.#position, millis: settings.proofMillis };
    const proved = await search({ type: "prove", ...request }).catch(causeOf);
    if (proved) inTurn(() => this.element.isConnected && this.#conclude(proved));
  }

  /** @param {Proved | string} proved The result, or why there is none. */
  async #conclude(proved) {
    const view = this.#start;
    const result = typeof proved === "string" ? "unknown" : proved.result;
    const winner = result === "win" ? view.mover : result === "loss" && other(view.mover);
    const [headline, detail] = winner
      ? [`${playerName(view, winner)} wins by force.`, "It is proved against every defence."]
      : withoutWinner(result, playerName(view, view.mover));
    const checked = typeof proved !== "string" && proved.positions;
    fill(
      this.#verdict,
      html("h2", {}, headline),
      html(
        "p",
        {},
        typeof proved === "string" ? proved : detail,
        checked ? ` Checking that took ${counted(checked, "position")}.` : "",
      ),
    );
    announce(`${headline} ${detail}`);
    this.#proof = (typeof proved !== "string" && proved.proof) || "";
    if (this.#proof) {
      this.#moveInput.reset();
      this.element.append(this.#moveInput.form);
      return this.#defend([]);
    }
    setStatus(standing(view), { view, colour: view.mover });
    fill(
      this.#actions,
      winner &&
        button("Defend against the engine", () => this.#exits.onPlay(other(winner)), {
          class: "primary",
        }),
      button("Back to the analysis", () => this.#exits.onDone([])),
    );
  }

  /** @param {string} move */
  async #try(move) {
    refuseFoul(this.#view, move);
    await this.#defend([...this.#tries, move]);
  }

  /** @param {string[]} tries */
  async #defend(tries) {
    const { line, defences } = await ask({ type: "defend", proof: this.#proof, tries });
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
      : `Defend as ${playerName(view, view.mover).toLowerCase()}`;
    setStatus(status, { view, colour: view.ending?.winner ?? view.mover });
    announce(`${line.length > 0 ? `The proof plays ${line.at(-1)}. ` : ""}${status}.`);

    const advice = view.ending
      ? "That defence fails. Take it back and try another."
      : `Try any move. ${defences.length > 0 ? `The ones to try first are ${defences.join(", ")}.` : ""}`;
    /** @type {(label: string, kept: () => string[]) => HTMLElement} */
    const back = (label, kept) =>
      button(label, () => inTurn(() => this.#defend(kept())), { disabled: tries.length === 0 });
    fill(
      this.#actions,
      html("p", { id: "advice", class: "quiet" }, advice),
      html(
        "div",
        { class: "row even" },
        back("Take back", () => this.#tries.slice(0, -1)),
        back("Start again", () => []),
      ),
      html(
        "div",
        { class: "row even" },
        button("Keep this line", () => this.#exits.onDone(line)),
        button("Save the proof", () => download("proof.json", new Blob([this.#proof]))),
      ),
      button("I am convinced", () => this.#exits.onDone([]), { class: "primary" }),
    );
  }
}

/**
 * A headline and its detail.
 *
 * @param {string} result
 * @param {string} mover
 */
function withoutWinner(result, mover) {
  if (result === "draw") return ["It is a draw.", "Neither side can force a win."];
  if (result === "none")
    return [
      `${mover} has no win by threats.`,
      "Every chain of threats was tried. There may still be a quieter win.",
    ];
  return [
    "Unknown.",
    "No forced win was found in the time, for either side. That does not mean there is none.",
  ];
}
