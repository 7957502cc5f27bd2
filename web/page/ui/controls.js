// Labelled form controls, and dialogs.

import { t } from "../text/text.js";
import { button, fill, html } from "./dom.js";
import { causeOf } from "./notices.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.setAttribute("aria-label", label);
  return html("label", { class: "field" }, html("span", {}, label), control);
}

/**
 * @param {[value: string | number, label: string][]} options
 * @param {string | number} chosen
 * @param {(value: string) => unknown} [onChange]
 */
export function select(options, chosen, onChange) {
  const element = html(
    "select",
    { change: () => onChange?.(element.value) },
    ...options.map(([value, label]) =>
      html("option", { value, selected: String(value) === String(chosen) }, label),
    ),
  );
  return element;
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} onChange
 */
export function toggle(label, checked, onChange) {
  const input = html("input", { type: "checkbox", checked, change: () => onChange(input.checked) });
  return html("label", { class: "toggle" }, input, label);
}

/**
 * Opens a modal dialog, which is gone once it is closed.
 *
 * @param {string} title
 * @param {Child[]} children
 */
export function dialog(title, ...children) {
  const close = button("×", () => element.close(), { class: "close", "aria-label": t("Close") });
  /** @type {HTMLDialogElement} */
  const element = html(
    "dialog",
    {
      "aria-label": title,
      close: () => element.remove(),
      pointerdown: (event) => event.target === element && element.close(),
    },
    html("div", { class: "stack" }, html("h2", {}, title), ...children, close),
  );
  document.body.append(element);
  element.showModal();
  return element;
}

/** Where a dialog says what has gone wrong, since a notice would be behind it. */
export function troubleLine() {
  const element = html("p", { class: "bad-news", role: "alert" });
  return { element, show: (/** @type {unknown} */ error) => fill(element, causeOf(error)) };
}
