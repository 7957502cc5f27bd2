// Bringing a game in: from a file, the clipboard or a link. The Rust code reads them all.

import { ask, EngineError } from "../engine/engine.js";
import { t } from "../text/text.js";
import { dialog, field, select, troubleLine } from "../ui/controls.js";
import { button, fill, html } from "../ui/dom.js";
import { causeOf, dismiss, messageOf, notify } from "../ui/notices.js";
import { isTyping } from "../ui/stepper.js";
import { base64Of, ENCODINGS, MOST_MEGABYTES } from "../ui/upload.js";
import { inTurn } from "./stage.js";

/** @import { ListedGame, Study } from "../engine/messages" */
/** @import { Navigation } from "./stage.js" */

/** @typedef {{ name: string, blob: Blob, base64: string, encoding: string | null, index: number | null, player: string | null }} Source */

export class Opener {
  #navigation;

  /** @param {Navigation} navigation */
  constructor(navigation) {
    this.#navigation = navigation;
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => this.#receive(event, event.dataTransfer));
    addEventListener("paste", (event) => this.#receive(event, event.clipboardData));
  }

  offer() {
    const file = html("input", {
      type: "file",
      change: () => file.files?.[0] && open(file.files[0]),
    });
    const text = html("textarea", {
      rows: 4,
      placeholder: t("h8 i9 g9, a link, or a whole record"),
    });
    const trouble = troubleLine();
    /** @param {File | string} given */
    const open = (given) => this.open(given).then(() => element.close(), trouble.show);
    const element = dialog(
      t("Open a game"),
      html(
        "p",
        { class: "quiet" },
        t(
          "SGF, RenLib, Piskvork, renju.net's database, PlayOK, gomocalc and more. You can also drop or paste one anywhere on the page.",
        ),
      ),
      field(t("A file"), file),
      field(t("Or its text"), text),
      trouble.element,
      button(t("Open the text"), () => open(text.value), { class: "primary" }),
    );
  }

  /** @param {File | string} given */
  async open(given) {
    const [name, blob] =
      typeof given === "string" ? ["", new Blob([given.trim()])] : [given.name, given];
    dismiss();
    try {
      if (blob.size > MOST_MEGABYTES << 20)
        throw new Error(t("it is larger than {most} MB", { most: MOST_MEGABYTES }));
      await this.#read({
        name,
        blob,
        base64: await base64Of(blob),
        encoding: null,
        index: null,
        player: null,
      });
    } catch (error) {
      const values = { name, cause: messageOf(error) };
      throw new Error(
        t(name ? "cannot open {name}: {cause}" : "cannot open that: {cause}", values),
      );
    }
  }

  /**
   * @param {Event} event
   * @param {DataTransfer | null} data
   */
  #receive(event, data) {
    const given = data?.files[0] ?? (isTyping(event) ? "" : data?.getData("text"));
    if (!given) return;
    event.preventDefault();
    document.querySelector("dialog")?.close();
    inTurn(() => this.open(given));
  }

  /** @param {Source} source */
  async #read(source) {
    const opened = await ask({ type: "open", ...source }).catch((error) => {
      if (error instanceof EngineError && error.needsEncoding && !source.encoding) return null;
      throw error;
    });
    if (!opened) return this.#askEncoding(source);
    if (opened.holds === "several") return this.#choose(source, opened.games, opened.listed);
    if (opened.holds === "proof") return this.#offerProof(source, opened.study);
    await this.#navigation.analyse(opened.study);
    if (opened.doubt) notify(causeOf(opened.doubt.replace("give --rule", `use ${t("New board")}`)));
    if (opened.is_garbled) this.#askEncoding(source);
  }

  /**
   * @param {Source} source
   * @param {number} games
   * @param {ListedGame[]} listed
   */
  #choose(source, games, listed) {
    const list = html("div", { class: "listed" });
    const trouble = troubleLine();
    /** @param {number} index */
    const take = (index) => {
      element.close();
      inTurn(() => this.#read({ ...source, index }));
    };
    /** @param {ListedGame[]} found */
    const show = (found) =>
      fill(
        list,
        ...found.map(({ index, text }) => button(`${index}. ${text}`, () => take(index))),
        found.length === 0 && t("No game has such a player."),
      );
    const narrow = async () => {
      const opened = await ask({ type: "open", ...source, player: player.value || null });
      if (opened.holds === "several") show(opened.listed);
    };
    const player = html("input", { type: "search", change: () => narrow().catch(trouble.show) });
    /** @type {HTMLInputElement} */
    const number = html("input", {
      type: "number",
      min: 1,
      max: games,
      keydown: (event) =>
        event.key === "Enter" &&
        number.value &&
        number.reportValidity() &&
        take(number.valueAsNumber),
    });
    show(listed);
    const finders = html(
      "div",
      { class: "fields" },
      field(t("A player's name"), player),
      field(t("Or a game's number"), number),
    );
    const element = dialog(
      t("It holds {games|game|games}", { games }),
      finders,
      trouble.element,
      list,
    );
  }

  /**
   * @param {Source} source
   * @param {Study} start
   */
  #offerProof(source, start) {
    /** @param {() => Promise<unknown>} action */
    const choose = (action) => () => {
      element.close();
      inTurn(action);
    };
    const defend = choose(() => this.#navigation.defend(start, source.blob));
    const element = dialog(
      t("It is a proof"),
      html("p", {}, t("It is verified first, which may take minutes for a large one.")),
      button(t("Defend against it"), defend, { class: "primary" }),
      button(
        t("Browse its main lines"),
        choose(() => this.#read({ ...source, index: 1 })),
      ),
    );
  }

  /** @param {Source} source */
  #askEncoding(source) {
    /** @param {string} encoding */
    const reread = (encoding) => {
      element.close();
      inTurn(() => this.#read({ ...source, encoding }));
    };
    const element = dialog(
      t("Some text cannot be read"),
      html("p", {}, t("The file does not say what its names and comments are written in.")),
      field(t("Its language"), select(ENCODINGS, "", reread)),
    );
  }
}
