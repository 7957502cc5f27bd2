// A game that is being played, with what undo and redo need. Each change makes a new one.

/** @import { Colour, GameChoice, OpeningRule, Position, PathItem } from "../engine/messages" */

/**
 * @typedef {object} GameSetup
 * @property {GameChoice} game
 * @property {OpeningRule | null} opening
 * @property {Colour | "both"} seat The person's, by the colour that it starts with.
 * @property {number} level
 * @property {number} millis The engine's time for a move.
 */

/** @typedef {{ played: string, seat: Colour }} Turn A move, or a choice under an opening rule. */

/**
 * @typedef {object} Match
 * @property {GameSetup} terms Stored games have it under this name.
 * @property {PathItem[]} start The position that it began from.
 * @property {Turn[]} done
 * @property {Turn[]} undone The next first.
 * @property {Colour | null} resigned A seat.
 * @property {number} seed
 */

export const NO_FLAGS = { size: null, row: null, wrap: false, misere: false, stones: null };

/** @type {GameSetup} */
export const USUAL_SETUP = {
  game: { name: "gomoku", rule: "freestyle", flags: { ...NO_FLAGS, size: "15" } },
  opening: null,
  seat: "black",
  level: 30,
  millis: 1000,
};

/**
 * @param {GameSetup} terms
 * @param {PathItem[]} start
 * @returns {Match}
 */
export function newMatch(terms, start = []) {
  return {
    terms,
    start,
    done: [],
    undone: [],
    resigned: null,
    seed: Math.floor(Math.random() * 2 ** 32),
  };
}

/**
 * @param {Match} match
 * @returns {Position}
 */
export function positionOf({ terms, start, done }) {
  const path = [...start, ...done.map(({ played }) => ({ played }))];
  return { game: terms.game, opening: terms.opening, path };
}

/**
 * @param {Match} match
 * @param {Colour} seat
 */
export function isPerson({ terms }, seat) {
  return terms.seat === "both" || terms.seat === seat;
}

/**
 * @param {Match} match
 * @param {Colour} seat
 * @param {string[]} moves
 * @returns {Match}
 */
export function after(match, seat, moves) {
  return {
    ...match,
    done: [...match.done, ...moves.map((played) => ({ played, seat }))],
    undone: [],
  };
}

/**
 * Before a resignation, or else before a person's last turn. Null if there is none.
 *
 * @param {Match} match
 * @returns {Match | null}
 */
export function undone(match) {
  if (match.resigned) return { ...match, resigned: null };
  const last = match.done.findLastIndex((turn) => isPerson(match, turn.seat));
  const undone = [...match.done.slice(last), ...match.undone];
  return last < 0 ? null : { ...match, done: match.done.slice(0, last), undone };
}

/**
 * After a person's next turn, and the engine's answer to it. Null if nothing was undone.
 *
 * @param {Match} match
 * @returns {Match | null}
 */
export function redone(match) {
  if (match.undone.length === 0 || match.resigned) return null;
  const rest = [...match.undone];
  const next = rest.findIndex((turn, at) => at > 0 && isPerson(match, turn.seat));
  const done = [...match.done, ...rest.splice(0, next < 0 ? rest.length : next)];
  return { ...match, done, undone: rest };
}
