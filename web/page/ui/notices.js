// What the page says: in a notice, and to screen readers.

import { t } from "../text/text.js";
import { button, capitalised, fill, html } from "./dom.js";

const SPOKEN_KEPT = 6;

/** It takes its own room in the page, so it covers nothing. */
export const notices = html("div", { id: "notice", role: "status" });
const spoken = html("div", { id: "spoken", class: "unseen", role: "log", "aria-live": "polite" });
document.body.append(spoken);

// A notice is about what was last done, so it lasts until the next thing is. The board acts before
// its click. Elsewhere the notice must wait for the click, or the button would move from under it.
for (const type of ["pointerup", "click"]) {
  /** @param {Event} event */
  const follow = ({ target }) => {
    const isBoard = target instanceof Element && target.closest("#board") !== null;
    if (isBoard === (type === "pointerup")) dismiss();
  };
  addEventListener(type, follow, true);
}
addEventListener("keydown", ({ key }) => key !== "Tab" && key !== "Shift" && dismiss(), true);

/** @param {string} text */
export function announce(text) {
  spoken.append(html("p", {}, text));
  if (spoken.childElementCount > SPOKEN_KEPT) spoken.firstElementChild?.remove();
}

/**
 * @param {string} text
 * @param {{ isError?: boolean }} options
 */
export function notify(text, { isError } = {}) {
  fill(
    notices,
    html(
      "div",
      { class: isError ? "error" : "" },
      html("span", {}, text),
      button("×", dismiss, { "aria-label": t("Dismiss") }),
    ),
  );
  if (isError) notices.scrollIntoView({ block: "nearest" });
}

export function dismiss() {
  notices.replaceChildren();
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * An error's cause as a sentence.
 *
 * @param {unknown} error
 */
export function causeOf(error) {
  const cause = messageOf(error);
  // A cell keeps its small letter.
  return t("{words}.", { words: /^[a-z]\d/.test(cause) ? cause : capitalised(cause) });
}

/** @param {unknown} error */
export function complain(error) {
  notify(causeOf(error), { isError: true });
}
