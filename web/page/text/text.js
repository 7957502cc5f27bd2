// Puts the page's texts into the browser's language.
//
// `{name}` in a text stands for a value. `{count|move|moves}` is a number with its noun, whose forms
// are those of `PLURALS` that the language has.

import { ENGINE_TEXTS, LANGUAGES, PAGE_TEXTS } from "./catalogue.js";

/** @typedef {Record<string, string | number>} Values */

const PLACEHOLDER = /\{(\w+)((?:\|[^|}]+)*)\}/g;
const PLURALS = ["one", "few", "many", "other"];

export const language =
  navigator.languages
    .map((tag) => tag.toLowerCase().split("-")[0])
    .find((it) => it === "en" || LANGUAGES.includes(it)) ?? "en";
/** In the catalogue. English has none, since it is the key. */
const column = LANGUAGES.indexOf(language);
const pluralRules = new Intl.PluralRules(language);
document.documentElement.lang = language;

/**
 * @param {keyof typeof PAGE_TEXTS} english
 * @param {Values} values
 */
export function t(english, values = {}) {
  return withValues(PAGE_TEXTS[english][column] ?? english, values);
}

/**
 * @param {string} template
 * @param {Values} values
 */
function withValues(template, values) {
  return template.replace(PLACEHOLDER, (_, name, nouns) => {
    const value = values[name];
    if (typeof value === "string") return value;
    const forms = nouns.split("|").slice(1);
    const noun = forms[PLURALS.indexOf(pluralRules.select(value))] ?? forms.at(-1);
    return value.toLocaleString(language) + (noun ? ` ${noun}` : "");
  });
}

const ENGINE_PATTERNS = Object.entries(ENGINE_TEXTS).map(([english, translations]) => {
  const pattern = english.replace(/[.()?]/g, "\\$&").replace(PLACEHOLDER, "(?<$1>.+?)");
  return { pattern: new RegExp(`^${pattern}$`), template: translations[column] };
});

/**
 * A text that the Rust code wrote. One that the catalogue lacks stays in English.
 *
 * @param {string} english
 * @returns {string}
 */
export function fromEngine(english) {
  for (const { pattern, template } of ENGINE_PATTERNS) {
    const found = template && pattern.exec(english);
    if (!found) continue;
    const values = { ...found.groups };
    return withValues(
      template,
      values.cause ? { ...values, cause: fromEngine(values.cause) } : values,
    );
  }
  return english;
}

/** @param {import("../engine/messages").Colour} colour */
export function colourName(colour) {
  return colour === "black" ? t("black") : t("white");
}

/** @param {string[]} names Those that are not known are empty. */
export function bothNames([first, second]) {
  return first && second ? t("{first} and {second}", { first, second }) : first || second;
}

/** @param {number} millis */
export function duration(millis) {
  if (millis >= 3_600_000) return t("{hours|hour|hours}", { hours: millis / 3_600_000 });
  if (millis >= 60_000) return t("{minutes} min", { minutes: millis / 60_000 });
  return t("{seconds} s", { seconds: millis / 1000 });
}
