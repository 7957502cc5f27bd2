// What a position asks for beyond whose turn it is, in words and on the board.

import { cellOf, spotOf } from "../board/spots.js";
import { t } from "../text/text.js";

/** @import { Guide } from "../board/guides.js" */
/** @import { Side, View } from "../engine/messages" */

/** @type {Record<Side, string>} */
const VANISHED = {
  bottom: t("The bottom row was full, so it has vanished."),
  top: t("The top row was full, so it has vanished."),
  left: t("The left column was full, so it has vanished."),
  right: t("The right column was full, so it has vanished."),
};

/** @param {View} view */
export function dueInWords(view) {
  const sentences = [
    view.vanished && VANISHED[view.vanished],
    view.is_wrapped && t("The dashed edges are joined, so a line may cross them."),
    !view.ending && (stonesInWords(view) || halfTurnInWords(view)),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {View} view */
function stonesInWords({ stones_left }) {
  if (!stones_left) return "";
  const [x, o] = stones_left;
  return x + o > 0
    ? t("Stones left to place: {x} for X, and {o} for O.", { x, o })
    : t("To slide, pick one of your stones, and then an empty square next to it.");
}

/**
 * In a game with two stones to a turn.
 *
 * @param {View} view
 */
function halfTurnInWords({ movers, path }) {
  if (movers[0] === movers[1]) return t("This is the first of two stones.");
  const isSecond = movers[1] === movers[2] && path.some((step) => step.played);
  return isSecond ? t("This is the second of two stones.") : "";
}

/**
 * @param {View} view
 * @returns {Guide[]}
 */
export function guidesOf({ picture, pending, vanished, is_wrapped, path }) {
  /** @type {Guide[]} */
  const guides = [];
  if (pending?.zone) {
    const { centre, reach, is_barred } = pending.zone;
    guides.push({
      kind: is_barred ? "barred-zone" : "zone",
      centre: spotOf(picture, centre),
      reach,
    });
  }
  if (vanished) guides.push({ kind: "vanished", side: vanished });
  if (is_wrapped) guides.push({ kind: "seam", side: "left" }, { kind: "seam", side: "right" });
  const [from, to] = (
    path
      .at(-1)
      ?.played?.match(/^([a-z]\d+)-(.+)/)
      ?.slice(1) ?? []
  ).map((cell) => picture.spots.findIndex(({ name }) => cellOf(name) === cell));
  if (to >= 0) guides.push({ kind: "slide", from, to });
  return guides;
}
