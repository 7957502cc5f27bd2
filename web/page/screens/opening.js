// Explains an opening rule: the rule, what has just been done, and what each choice leads to.

import { spotOf } from "../board/spots.js";
import { colourName, t } from "../text/text.js";
import { button, html } from "../ui/dom.js";
import { other } from "./stage.js";

/** @import { Mark } from "../board/drawing.js" */
/** @import { Colour, Deed, OpeningRule, Pending, View } from "../engine/messages" */

/** @type {Record<OpeningRule, string>} */
export const OPENING_SENTENCES = {
  swap: t(
    "The first player places three stones, starting in the centre. The second then chooses a colour.",
  ),
  swap2: t(
    "The first player places three stones. The second chooses a colour, or adds two stones and lets the first choose.",
  ),
  pro: t(
    "Black starts in the centre, and must place its second stone outside the central 5×5 square.",
  ),
  "long-pro": t(
    "Black starts in the centre, and must place its second stone outside the central 7×7 square.",
  ),
  rif: t(
    "The first player places three stones, and the second may swap. After stone 4 black offers two fifth moves, and white keeps one.",
  ),
  yamaguchi: t(
    "The first player places three stones and declares a number, and the second may swap. After stone 4 black offers that many fifth moves, and white keeps one.",
  ),
  soosorv8: t(
    "The first player places three stones, and the second may swap. White places stone 4 and declares from 1 to 8, and black may swap. Black offers that many fifth moves, and white keeps one.",
  ),
  taraguchi10: t(
    "The first five stones go in ever larger central squares, and after each the other player may swap. In place of stone 5 black may offer ten moves, and white keeps one.",
  ),
};

/** @type {Record<string, string>} */
export const CHOICES = {
  swap: t("Swap colours"),
  add: t("Add two stones"),
  offer: t("Offer ten moves"),
};

/**
 * @param {Pending} pending
 * @param {Colour} mover
 */
export function dutyInWords({ duty, number, offers, offers_due }, mover) {
  return {
    place: t(
      mover === "black" ? "Place stone {number}, a black one" : "Place stone {number}, a white one",
      { number },
    ),
    declare: t("Declare a number of fifth moves"),
    offer: t("Offer fifth move {number} of {count}", {
      number: offers.length + 1,
      count: offers_due,
    }),
    keep: t("Keep one of the offers"),
  }[duty];
}

/** @param {Pending} pending */
function adviceOn({ duty, zone }) {
  if (duty === "declare")
    return t(
      "Black must offer that many, and white keeps the weakest, so more favour white. Your opponent may then swap.",
    );
  if (duty === "offer") return t("No two offers may be symmetric. White will keep the weakest.");
  if (duty === "keep")
    return t("Pick the black stone that is to stay. You then place stone 6, a white one.");
  if (!zone) return t("The next stone may go anywhere.");
  return zone.is_barred
    ? t("The next stone must go outside the red square.")
    : t("The next stone must go inside the blue square.");
}

/** @param {Deed} deed */
function deedInWords({ kind, what, colour }) {
  const values = { what, colour: colourName(colour) };
  return {
    place: t("placed {colour} {what}", values),
    swap: t("swapped, and took {colour}", values),
    stay: t("did not swap, and kept {colour}", values),
    "add-two": t("chose to add two stones"),
    "offer-ten": t("chose to offer ten moves"),
    declare: t("declared {what}", values),
    offer: t("offered {what}", values),
    keep: t("kept the offer {what}", values),
  }[kind];
}

/**
 * What the seat that acted last has done in its turn. Offers in a row are told together.
 *
 * @param {Deed[]} deeds
 */
function lastTurnInWords(deeds) {
  const turn = deeds.slice(deeds.findLastIndex(({ seat }) => seat !== deeds.at(-1)?.seat) + 1);
  const offers = turn.filter(({ kind }) => kind === "offer");
  const what = offers.map((it) => it.what).join(", ");
  const told = turn.flatMap((it) =>
    it === offers[0] ? { ...it, what } : offers.includes(it) ? [] : it,
  );
  return told.map(deedInWords).join("; ");
}

/**
 * @param {View} view
 * @param {object} options
 * @param {(seat: Colour) => string} options.nameOf
 * @param {Colour | null} options.held The colour of the person who is to act, if one is.
 * @param {(choice: string) => unknown} options.choose
 */
export function openingCard({ pending, deeds, path }, { nameOf, held, choose }) {
  const last = deeds.at(-1);
  const stones = deeds.filter(({ kind }) => kind === "place" || kind === "keep").length;
  // The last turn is told until a move has answered it.
  const isFresh = pending || path.filter((step) => step.played).length <= stones + 1;
  const declared = deeds.find(({ kind }) => kind === "declare");
  return html(
    "div",
    { id: "opening", class: "card" },
    last &&
      isFresh &&
      html(
        "p",
        {},
        t("{who}: {deeds}.", { who: nameOf(last.seat), deeds: lastTurnInWords(deeds) }),
      ),
    declared &&
      html("p", { id: "declared" }, t("Fifth moves declared: {count}.", { count: declared.what })),
    ...(pending && held ? options(pending, held, choose) : []),
  );
}

/**
 * @param {Pending} pending
 * @param {Colour} held
 * @param {(choice: string) => unknown} choose
 */
function options(pending, held, choose) {
  /** @type {Record<string, string>} */
  const effects = {
    swap: t("You take {colour}, and your opponent goes on.", { colour: colourName(other(held)) }),
    add: t("You place a white and a black stone, and your opponent chooses a colour."),
    offer: t("White keeps one of the ten, and nobody swaps any more."),
  };
  const choice = (/** @type {string} */ it) =>
    button(CHOICES[it] ?? it, () => choose(it), { class: "primary" });
  const named = pending.choices.filter((it) => it in CHOICES);
  const numbers = pending.choices.filter((it) => !(it in CHOICES));
  const colours = pending.is_settled
    ? ""
    : named.includes("swap")
      ? t("If you go on, you keep {colour}.", { colour: colourName(held) })
      : t("The colours may still be swapped.");
  return [
    html("p", { class: "quiet" }, adviceOn(pending), pending.duty !== "declare" && ` ${colours}`),
    html("div", { class: "row numbers" }, ...numbers.map(choice)),
    ...named.map((it) =>
      html("div", { class: "choice" }, choice(it), html("p", { class: "quiet" }, effects[it])),
    ),
  ];
}

/**
 * @param {View} view
 * @returns {Mark[]}
 */
export function offerMarks({ picture, pending }) {
  return (pending?.offers ?? []).map((cell, at) => ({
    spot: spotOf(picture, cell),
    kind: "ghost",
    colour: "black",
    text: String(at + 1),
  }));
}
