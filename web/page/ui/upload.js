// What it takes to hand a person's file to the Rust code.

import { t } from "../text/text.js";

export const MOST_MEGABYTES = 96;
/** @type {[string, string][]} */
export const ENCODINGS = [
  ["", t("Choose one")],
  ["gbk", t("Simplified Chinese")],
  ["big5", t("Traditional Chinese")],
  ["shift_jis", t("Japanese")],
  ["euc-kr", t("Korean")],
  ["windows-1251", t("Cyrillic")],
  ["windows-1252", t("Western European")],
  ["windows-1250", t("Central European")],
  ["windows-1257", t("Baltic")],
];

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob.slice());
  });
}
