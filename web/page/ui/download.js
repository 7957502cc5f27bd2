// Hands a file to the browser to save.

import { html } from "./dom.js";

/** Some browsers read the blob only once the person has chosen a place for it. */
const KEPT_MILLIS = 120_000;

/**
 * @param {string} name
 * @param {Blob} blob
 */
export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLIS);
}
