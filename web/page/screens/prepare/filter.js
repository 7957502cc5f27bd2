// The fields that narrow a shelf's games.

import { t } from "../../text/text.js";
import { field, select } from "../../ui/controls.js";
import { html } from "../../ui/dom.js";

/** @import { Colour, Fate, FilterFields } from "../../engine/messages" */

export class FilterForm {
  #player = html("input", { type: "search" });
  #colour = select(
    [
      ["", t("Any")],
      ["black", t("Black")],
      ["white", t("White")],
    ],
    "",
  );
  #result = select(
    [
      ["", t("Any")],
      ["win", t("Win")],
      ["draw", t("Draw")],
      ["loss", t("Loss")],
    ],
    "",
  );
  #since = html("input", { placeholder: "2022" });
  #until = html("input", { placeholder: "2024-05-31" });
  element;

  /** @param {() => unknown} onChange */
  constructor(onChange) {
    const player = field(t("A player's name"), this.#player);
    player.classList.add("wide");
    const fields = html(
      "div",
      { class: "fields" },
      player,
      field(t("Colour"), this.#colour),
      field(t("Result"), this.#result),
      field(t("Since"), this.#since),
      field(t("Until"), this.#until),
    );
    this.element = html("div", { class: "card", change: onChange }, fields);
  }

  /** @returns {FilterFields} */
  fields() {
    return {
      player: this.#player.value,
      colour: /** @type {Colour} */ (this.#colour.value) || null,
      result: /** @type {Fate} */ (this.#result.value) || null,
      since: this.#since.value,
      until: this.#until.value,
    };
  }
}
