// Bringing a game in: from a file, the clipboard or a link. The Rust code reads them all.

import { ask } from "../engine/engine.js";
import { dialog, field, select } from "../ui/controls.js";
import { button, counted, fill, html } from "../ui/dom.js";
import { causeOf, complain, notify } from "../ui/notices.js";
import { isTyping } from "../ui/stepper.js";
import { inTurn } from "./stage.js";

/** @import { ListedGame } from "../engine/messages" */
/** @import { Navigation } from "./stage.js" */

/** @typedef {{ name: string, base64: string, encoding: string | null, index: number | null, player: string | null }} Source */

const MOST_MEGABYTES = 96;
/** @type {[string, string][]} */
const ENCODINGS = [
  ["", "Choose one"],
  ["gbk", "Simplified Chinese"],
  ["big5", "Traditional Chinese"],
  ["shift_jis", "Japanese"],
  ["euc-kr", "Korean"],
  ["windows-1251", "Cyrillic"],
  ["windows-1252", "Western European"],
  ["windows-1250", "Central European"],
  ["windows-1257", "Baltic"],
];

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
    const text = html("textarea", { rows: 4, placeholder: "h8 i9 g9, a link, or a whole record" });
    const trouble = html("p", { class: "bad-news", role: "alert" });
    /** @param {File | string} given */
    const open = (given) =>
      this.open(given).then(
        () => element.close(),
        (error) => fill(trouble, causeOf(error)),
      );
    const element = dialog(
      "Open a game",
      html(
        "p",
        { class: "quiet" },
        "SGF, RenLib, Piskvork, renju.net's database, PlayOK, gomocalc and more. You can also drop or paste one anywhere on the page.",
      ),
      field("A file", file),
      field("Or its text", text),
      trouble,
      button("Open the text", () => open(text.value), { class: "primary" }),
    );
  }

  /** @param {File | string} given */
  async open(given) {
    const [name, blob] =
      typeof given === "string" ? ["", new Blob([given.trim()])] : [given.name, given];
    try {
      if (blob.size > MOST_MEGABYTES << 20)
        throw new Error(`it is larger than ${MOST_MEGABYTES} MB`);
      await this.#read({
        name,
        base64: await base64Of(blob),
        encoding: null,
        index: null,
        player: null,
      });
    } catch (error) {
      throw new Error(
        `cannot open ${name || "that"}: ${error instanceof Error ? error.message : error}`,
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
    const opened = await ask({ type: "open", ...source });
    if (opened.holds === "several") return this.#choose(source, opened.games, opened.listed);
    await this.#navigation.analyse(opened.study);
    if (opened.doubt) notify(causeOf(opened.doubt.replace("give --rule", "use New board")));
    if (opened.is_garbled) this.#askEncoding(source);
  }

  /**
   * @param {Source} source
   * @param {number} games
   * @param {ListedGame[]} listed
   */
  #choose(source, games, listed) {
    const list = html("div", { class: "listed" });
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
        found.length === 0 && "No game has such a player.",
      );
    const narrow = async () => {
      const opened = await ask({ type: "open", ...source, player: player.value || null });
      if (opened.holds === "several") show(opened.listed);
    };
    const player = html("input", { type: "search", change: () => narrow().catch(complain) });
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
      field("A player's name", player),
      field("Or a game's number", number),
    );
    const element = dialog(`It holds ${counted(games, "game")}`, finders, list);
  }

  /** @param {Source} source */
  #askEncoding(source) {
    /** @param {string} encoding */
    const reread = (encoding) => {
      element.close();
      inTurn(() => this.#read({ ...source, encoding }));
    };
    const element = dialog(
      "Some text cannot be read",
      html(
        "p",
        {},
        "The moves are in place, but the file does not say what its names and comments are written in.",
      ),
      field("Its language", select(ENCODINGS, "", reread)),
    );
  }
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob.slice());
  });
}
