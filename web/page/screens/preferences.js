// The dialog of settings.

import { search } from "../engine/engine.js";
import { setSettings, settings } from "../state/settings.js";
import { dialog, field, select, toggle } from "../ui/controls.js";
import { button, counted, fill, html } from "../ui/dom.js";
import { causeOf } from "../ui/notices.js";
import { board } from "./stage.js";

/** @import { Catalogue } from "../engine/messages" */

export function applySettings() {
  document.documentElement.dataset.theme = settings.theme;
  board.withNumbers = settings.withNumbers;
  board.confirmsTaps = settings.confirmsTaps;
  board.redraw();
}

/**
 * @param {Catalogue} catalogue
 * @param {() => unknown} restart Sets the engine going again, if what it was doing has changed.
 */
export function offerSettings(catalogue, restart) {
  let isEngineTouched = false;
  /** @param {Partial<typeof settings>} changes */
  const set = (changes) => {
    setSettings(changes);
    applySettings();
  };
  /** @type {(label: string, key: "analysisLines" | "analysisMillis" | "proofMillis" | "reviewMillis", values: number[]) => HTMLElement} */
  const amount = (label, key, values) => {
    /** @param {string} value */
    const choose = (value) => {
      isEngineTouched ||= key.startsWith("analysis");
      set({ [key]: Number(value) });
    };
    const words = key === "analysisLines" ? String : duration;
    return field(
      label,
      select(
        values.map((it) => [it, words(it)]),
        settings[key],
        choose,
      ),
    );
  };
  const speed = html(
    "p",
    { id: "speed", class: "quiet", role: "status" },
    `The engine runs on this device, on ${counted(catalogue.threads, "thread")}.`,
  );
  const measure = async () => {
    isEngineTouched = true;
    fill(speed, "Measuring…");
    const total = await search({ type: "bench" }).catch(causeOf);
    fill(
      speed,
      typeof total === "string"
        ? total
        : total && `${total.nodes} nodes, at ${total.nps} a second on one thread.`,
    );
  };
  /** @type {[string, string][]} */
  const themes = [
    ["auto", "Automatic"],
    ["light", "Light"],
    ["dark", "Dark"],
  ];
  const element = dialog(
    "Settings",
    html(
      "div",
      { class: "fields" },
      toggle("Number the moves", settings.withNumbers, (withNumbers) => set({ withNumbers })),
      toggle("On a small board, tap twice to place", settings.confirmsTaps, (confirmsTaps) =>
        set({ confirmsTaps }),
      ),
      field(
        "Colours",
        select(themes, settings.theme, (theme) => set({ theme })),
      ),
      amount("Lines to analyse", "analysisLines", [1, 2, 3, 4, 5, 6, 10]),
      amount("Analyse for", "analysisMillis", [3000, 30_000, 300_000, 3_600_000, 86_400_000]),
      amount("Seek a proof for", "proofMillis", [5000, 30_000, 300_000, 3_600_000]),
      amount("Review a move for", "reviewMillis", [100, 300, 1000, 5000]),
    ),
    speed,
    button("Measure its speed", measure),
  );
  element.addEventListener("close", () => isEngineTouched && restart());
}

/** @param {number} millis */
function duration(millis) {
  if (millis >= 3_600_000) return counted(millis / 3_600_000, "hour");
  return millis >= 60_000 ? `${millis / 60_000} min` : `${millis / 1000} s`;
}
