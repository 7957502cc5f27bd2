// Between a picture's spots and the names of moves.

import { colourName, t } from "../text/text.js";

/** @import { Picture } from "../engine/messages" */

/**
 * Where a move puts its piece, or -1. In a falling game, `earlier` moves have filled some spots.
 *
 * @param {Picture} picture
 * @param {string} move
 * @param {number[]} earlier
 */
export function spotOf({ spots, falls }, move, earlier = []) {
  if (falls) {
    return spots.findLastIndex((it, at) => it.name === move && !it.stone && !earlier.includes(at));
  }
  // `b2=x` says which mark to place, and `d4-e5` where a stone slides from.
  const cell = move.replace(/=.$/, "=").replace(/^[a-z]\d+-(?=.)/, "");
  return spots.findIndex((spot) => spot.name === cell);
}

/**
 * The spot that a tap is meant for: in a falling game, the one where a disc would land.
 *
 * @param {Picture} picture
 * @param {number} spot
 */
export function landing(picture, spot) {
  const lands = picture.falls && spot >= 0 ? spotOf(picture, picture.spots[spot].name) : -1;
  return lands < 0 ? spot : lands;
}

/**
 * A spot in words, for a screen reader.
 *
 * @param {Picture} picture
 * @param {number} at
 */
export function spotInWords({ spots, look, falls, columns, rows }, at) {
  const { name, stone, is_foul, is_last } = spots[at];
  const row = rows[Math.floor(at / columns.length) % rows.length];
  const cell = falls ? t("column {name}, row {row}", { name, row }) : cellOf(name);
  const piece =
    stone && (look === "stones" ? colourName(stone) : { black: "X", white: "O" }[stone]);
  const content = piece ?? (is_foul ? t("a foul") : t("empty"));
  return [cell, content, is_last && t("the last move")].filter(Boolean).join(", ");
}

/** @param {string} name A spot's. */
export function cellOf(name) {
  return name.replace(/[-=]$/, "");
}
