// The person's standing choices.

import { keep, recall } from "./storage.js";

const USUAL = {
  theme: "auto",
  withNumbers: false,
  confirmsTaps: true,
  showsOutcomes: false,
  isAnalysing: true,
  analysisLines: 4,
  analysisMillis: 30_000,
  proofMillis: 30_000,
  reviewMillis: 300,
};

/** @type {typeof USUAL} */
export const settings = { ...USUAL, ...recall("settings") };

/** @param {Partial<typeof USUAL>} changes */
export function setSettings(changes) {
  keep("settings", Object.assign(settings, changes));
}
