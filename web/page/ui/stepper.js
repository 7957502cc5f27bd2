// The buttons and keys that step through a game.

import { t } from "../text/text.js";
import { button, html, svg } from "./dom.js";

/** @typedef {"start" | "back" | "forward" | "end"} Direction */

/** @type {[Direction, label: string, keys: string[], icon: string][]} */
const DIRECTIONS = [
  ["start", t("To the start"), ["Home"], "M6 5v14M18 5l-8 7 8 7"],
  ["back", t("Previous move"), ["ArrowLeft", "["], "M15 5l-8 7 8 7"],
  ["forward", t("Next move"), ["ArrowRight", "]"], "M9 5l8 7-8 7"],
  ["end", t("To the end"), ["End"], "M18 5v14M6 5l8 7-8 7"],
];

/**
 * The keys work for as long as the buttons are on the page.
 *
 * @param {(direction: Direction) => unknown} step
 */
export function stepper(step) {
  const buttons = DIRECTIONS.map(([id, label, , d]) => {
    const element = button("", () => step(id), { id, "aria-label": label, title: label });
    element.append(svg("svg", { viewBox: "0 0 24 24", class: "icon" }, svg("path", { d })));
    return element;
  });
  const element = html("div", { class: "stepper" }, ...buttons);
  document.addEventListener("keydown", (event) => {
    const found = DIRECTIONS.find(([, , keys]) => keys.includes(event.key));
    const isOthers = event.defaultPrevented || event.altKey || event.metaKey || isTyping(event);
    if (!found || isOthers || !element.isConnected) return;
    event.preventDefault();
    step(found[0]);
  });
  return element;
}

/**
 * Whether an event belongs to a text box, a list or a dialog.
 *
 * @param {Event} event
 */
export function isTyping({ target }) {
  const owners = "input:not([type=checkbox]), textarea, select, dialog";
  return target instanceof Element && target.closest(owners) !== null;
}
