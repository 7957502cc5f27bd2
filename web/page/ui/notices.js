// What the page says: in a passing notice, and to screen readers.

import { button, capitalised, fill, html } from "./dom.js";

const NOTICE_MILLIS = 7000;
const SPOKEN_KEPT = 6;

const notices = html("div", { id: "notice", role: "status" });
const spoken = html("div", { id: "spoken", class: "unseen", role: "log", "aria-live": "polite" });
document.body.append(notices, spoken);
let timer = 0;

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
      button("×", dismiss, { "aria-label": "Dismiss" }),
    ),
  );
  clearTimeout(timer);
  timer = setTimeout(dismiss, isError ? 2 * NOTICE_MILLIS : NOTICE_MILLIS);
}

export function dismiss() {
  notices.replaceChildren();
}

/**
 * An error's cause as a sentence.
 *
 * @param {unknown} error
 */
export function causeOf(error) {
  const cause = error instanceof Error ? error.message : String(error);
  // A cell keeps its small letter.
  return `${/^[a-z]\d/.test(cause) ? cause : capitalised(cause)}.`;
}

/** @param {unknown} error */
export function complain(error) {
  notify(causeOf(error), { isError: true });
}
