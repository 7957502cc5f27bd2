// The dialog of settings.

import { search } from "../engine/engine.js";
import { setSettings, settings } from "../state/settings.js";
import { duration, t } from "../text/text.js";
import { dialog, field, select, toggle } from "../ui/controls.js";
import { button, fill, html } from "../ui/dom.js";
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
    t("The engine runs on this device, on {threads|thread|threads}.", {
      threads: catalogue.threads,
    }),
  );
  const measure = async () => {
    isEngineTouched = true;
    fill(speed, t("Measuring…"));
    const total = await search({ type: "bench" }).catch(causeOf);
    fill(
      speed,
      typeof total === "string"
        ? total
        : total &&
            t("{nodes} nodes, at {nps} a second on one thread.", {
              nodes: `${total.nodes}`,
              nps: `${total.nps}`,
            }),
    );
  };
  /** @type {[string, string][]} */
  const themes = [
    ["auto", t("Automatic")],
    ["light", t("Light")],
    ["dark", t("Dark")],
  ];
  const element = dialog(
    t("Settings"),
    html(
      "div",
      { class: "fields" },
      toggle(t("Number the moves"), settings.withNumbers, (withNumbers) => set({ withNumbers })),
      toggle(t("On a small board, tap twice to place"), settings.confirmsTaps, (confirmsTaps) =>
        set({ confirmsTaps }),
      ),
      field(
        t("Colours"),
        select(themes, settings.theme, (theme) => set({ theme })),
      ),
      amount(t("Lines to analyse"), "analysisLines", [1, 2, 3, 4, 5, 6, 10]),
      amount(t("Analyse for"), "analysisMillis", [3000, 30_000, 300_000, 3_600_000, 86_400_000]),
      amount(t("Seek a proof for"), "proofMillis", [5000, 30_000, 300_000, 3_600_000]),
      amount(t("Review a move for"), "reviewMillis", [100, 300, 1000, 5000]),
    ),
    speed,
    button(t("Measure its speed"), measure),
  );
  element.addEventListener("close", () => isEngineTouched && restart());
}
