// What every screen shares: the board, the status line, and one queue for the person's actions.

import { Board } from "../board/board.js";
import { fromEngine, t } from "../text/text.js";
import { capitalised, fill, html } from "../ui/dom.js";
import { complain } from "../ui/notices.js";
import { dueInWords } from "./due.js";

/** @import { Catalogue, Colour, GameChoice, Position, PathItem, Study, View } from "../engine/messages" */

/**
 * @typedef {object} Screen
 * @property {HTMLElement} element
 * @property {() => Promise<void>} enter
 * @property {() => { study: Study, position: Position, end?: Position } | null} shown What there is to
 *   save or share. `end` is where its line ends, if that is further on.
 */

/**
 * The ways from one screen to another.
 *
 * @typedef {object} Navigation
 * @property {(game: GameChoice, start?: PathItem[], seat?: Colour, level?: number) => Promise<void>} play
 * @property {(study: Study, address?: number[]) => Promise<void>} analyse
 * @property {(study: Study, proof: Blob) => Promise<void>} defend
 * @property {(study: Study, position: Position) => Promise<void>} review
 */

export const board = new Board();
const status = html("p", { id: "status" });
export const statusLine = html("div", { class: "status" }, status, board.tools);
export const dueLine = html("p", { id: "due" });

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Runs actions one after another, so that quick keys and late replies cannot cross. One that fails
 * gives its cause. None may wait for a search.
 *
 * @param {() => unknown} action
 */
export function inTurn(action) {
  queue = queue.then(action).catch(complain);
}

/**
 * @param {string} text
 * @param {{ view?: View, colour?: Colour | null, isBusy?: boolean }} options A piece to show beside it.
 */
export function setStatus(text, { view, colour, isBusy } = {}) {
  status.classList.toggle("busy", Boolean(isBusy));
  fill(status, view && colour && token(view, colour), html("span", {}, text));
  fill(dueLine, view && dueInWords(view));
}

/**
 * A colour's piece, the size of a letter.
 *
 * @param {View} view
 * @param {Colour} colour
 */
export function token(view, colour) {
  const look = view.players[0] === "First" ? "none" : view.picture.look;
  return html("span", { class: `token ${look}-${colour}`, "aria-hidden": true });
}

/**
 * @param {View} view
 * @param {Colour} colour
 */
export function playerName(view, colour) {
  return fromEngine(view.players[colour === "black" ? 0 : 1]);
}

/**
 * @param {Colour} colour
 * @returns {Colour}
 */
export function other(colour) {
  return colour === "black" ? "white" : "black";
}

/**
 * How the game has ended, or whose turn it is.
 *
 * @param {View} view
 */
export function standing(view) {
  if (!view.ending) return t("{player} to move", { player: playerName(view, view.mover) });
  const [{ winner }, reason] = [view.ending, fromEngine(view.ending.reason)];
  return winner
    ? t("{player} wins: {reason}", { player: playerName(view, winner), reason })
    : t("A draw: {reason}", { reason });
}

/**
 * @param {Catalogue} catalogue
 * @param {GameChoice} game
 */
export function gameTitle(catalogue, { name, rule, flags }) {
  const title = capitalised(
    fromEngine(rule ?? catalogue.games.find((it) => it.name === name)?.title ?? name),
  );
  const size =
    flags.size?.includes("x") || name === "cube" ? flags.size : `${flags.size}x${flags.size}`;
  return flags.size ? `${title} ${size?.replace("x", "×")}` : title;
}
