// Taking a game away: as a file, a picture or a link. The Rust code writes the records.

import { snapshot } from "../board/snapshot.js";
import { ask } from "../engine/engine.js";
import { fromEngine, t } from "../text/text.js";
import { dialog, field } from "../ui/controls.js";
import { button, fill, html } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { causeOf } from "../ui/notices.js";
import { board } from "./stage.js";

/** @import { Position, SaveFormat, Study } from "../engine/messages" */

/** @type {[SaveFormat, string][]} */
const GOMOKU_FORMATS = [
  ["sgf", "SGF"],
  ["lib", "RenLib"],
  ["psq", "Piskvork"],
];
/** @type {[SaveFormat, string][]} */
const FAMILY_FORMATS = [["json", t("Game file")]];

/** @param {{ study: Study, position: Position }} shown */
export async function offerToSave({ study, position }) {
  const link = new URL(await ask({ type: "link", position }), location.origin + location.pathname)
    .href;
  const address = html("input", { readonly: true, value: link, focus: () => address.select() });
  const report = html("p", { id: "saved", role: "status" });
  /** @type {(label: string, action: () => Promise<string>) => HTMLElement} */
  const reporting = (label, action) =>
    button(label, () =>
      action().then(
        (words) => fill(report, words),
        (error) => fill(report, html("span", { class: "bad-news" }, causeOf(error))),
      ),
    );

  /** @param {SaveFormat} format */
  async function save(format) {
    const { base64, losses } = await ask({ type: "save", study, format });
    download(`game.${format}`, new Blob([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))]));
    return losses
      ? t("Saved, but that format has no place for {losses}.", {
          losses: losses.split(", ").map(fromEngine).join(", "),
        })
      : t("Saved.");
  }
  async function savePicture() {
    download("board.png", await snapshot(board.drawing));
    return t("Saved.");
  }
  async function copy() {
    address.focus();
    const isCopied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    return isCopied ? t("Copied.") : t("The link is selected, ready for you to copy.");
  }

  const formats = study.game.rule ? GOMOKU_FORMATS : FAMILY_FORMATS;
  dialog(
    t("Save and share"),
    html(
      "div",
      { class: "row even" },
      ...formats.map(([format, label]) => reporting(label, () => save(format))),
      reporting(t("Picture"), savePicture),
    ),
    field(t("A link to this position"), address),
    reporting(t("Copy the link"), copy),
    report,
  );
}
