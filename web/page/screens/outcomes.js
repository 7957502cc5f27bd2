// What the engine thinks of moves, as marks on the board.

import { spotOf } from "../board/spots.js";
import { t } from "../text/text.js";

/** @import { Mark } from "../board/drawing.js" */
/** @import { Outlook, Outlooks, View } from "../engine/messages" */

/** @type {Record<Outlook["result"], string>} */
const SIGNS = { win: t("W"), draw: t("D"), loss: t("L"), none: "?", unknown: "?" };
const WORDS = { ...SIGNS, win: t("Win"), draw: t("Draw"), loss: t("Lose") };

/**
 * Whole percentages of a win, a draw and a loss. They add up to 100, and only a proof is certain.
 *
 * @param {Outlook} outlook
 */
export function percentages({ chances, result }) {
  if (!chances) return null;
  const most = result === "unknown" ? 99 : 100;
  const [win, loss] = [chances[0], chances[2]].map((it) => Math.min(most, Math.round(100 * it)));
  return [win, Math.max(0, 100 - win - loss), Math.min(loss, 100 - win)];
}

/** @param {Outlook} outlook */
export function outlookInWords({ result, distance, is_shortest, score }) {
  if (result === "draw") return t("Draws");
  if (result !== "win" && result !== "loss")
    return t("Scores {score}", { score: score < 0 ? `${score}` : `+${score}` });
  if (distance === null) return result === "win" ? t("Wins") : t("Loses");
  if (result === "win")
    return t(is_shortest ? "Wins in {distance|move|moves}" : "Wins within {distance|move|moves}", {
      distance,
    });
  return t(is_shortest ? "Loses in {distance|move|moves}" : "Loses within {distance|move|moves}", {
    distance,
  });
}

/**
 * The rank of the best line that begins on a spot, or -1.
 *
 * @param {View} view
 * @param {Outlooks} outlooks
 * @param {number} spot
 * @param {(move: string) => boolean} isWanted
 */
export function rankAt({ picture }, { lines }, spot, isWanted) {
  return lines.findIndex(
    ({ line }) => spot >= 0 && isWanted(line[0]) && spotOf(picture, line[0]) === spot,
  );
}

/**
 * @param {View} view
 * @param {Outlooks} outlooks
 * @param {(move: string) => boolean} isWanted
 * @returns {Mark[]}
 */
export function outlookMarks({ picture }, { lines, is_solved }, isWanted) {
  /** @type {(outlook: Outlook, rank: number) => Mark} */
  const mark = (outlook, rank) => {
    const { result, line } = outlook;
    const spot = isWanted(line[0]) ? spotOf(picture, line[0]) : -1;
    if (is_solved || result !== "unknown") {
      return {
        spot,
        kind: result === "none" ? "unknown" : result,
        text: (picture.look === "stones" ? SIGNS : WORDS)[result],
      };
    }
    const [kind, shares] = [
      /** @type {const} */ (["best", "good"])[Math.min(rank, 1)],
      percentages(outlook),
    ];
    return shares
      ? { spot, kind, text: String(shares[0]), note: `${shares[1]}·${shares[2]}` }
      : { spot, kind, text: String(rank + 1) };
  };
  // Of two slides to one cell, the better is drawn last.
  return lines.map(mark).reverse();
}

/**
 * A line as numbered pieces that are not really there.
 *
 * @param {View} view
 * @param {string[]} line
 * @returns {Mark[]}
 */
export function lineMarks({ picture, movers }, line) {
  /** @type {number[]} */
  const spots = [];
  for (const move of line) spots.push(spotOf(picture, move, spots));
  return line.map((move, at) => ({
    spot: spots[at],
    kind: "ghost",
    colour: move.endsWith("=x")
      ? "black"
      : move.endsWith("=o")
        ? "white"
        : movers[at % movers.length],
    text: String(at + 1),
  }));
}
