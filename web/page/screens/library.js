// The library: finding, opening, naming, exporting and deleting earlier games and studies.

import { library } from "../engine/engine.js";
import { allFiled } from "../state/filing.js";
import { language, t } from "../text/text.js";
import { dialog, field, troubleLine } from "../ui/controls.js";
import { button, fill, html } from "../ui/dom.js";
import { gameTitle, inTurn } from "./stage.js";

/** @import { Catalogue } from "../engine/messages" */
/** @import { Entry } from "../engine/library" */

const MOST_LISTED = 100;
const DATE = new Intl.DateTimeFormat(language === "en" ? undefined : language, {
  dateStyle: "medium",
  timeStyle: "short",
});

/**
 * @param {Catalogue} catalogue
 * @param {{ open: (entry: Entry) => Promise<unknown>, save: () => unknown }} actions `save` saves
 *   whatever is open.
 */
export async function offerLibrary(catalogue, { open, save }) {
  await allFiled();
  let entries = (await library.list()).sort((one, other) => other.time - one.time);
  const trouble = troubleLine();
  /** @type {Promise<unknown>} */
  let renames = Promise.resolve();

  /** @param {Entry} entry */
  const facts = ({ kind, game, players, moves, time }) =>
    [
      t(kind === "game" ? "{title} game" : "{title} study", { title: gameTitle(catalogue, game) }),
      players,
      t("{moves|move|moves}", { moves }),
      DATE.format(time),
    ]
      .filter(Boolean)
      .join(" · ");

  /** @param {Entry} entry */
  function row(entry) {
    /** @param {() => unknown} [then] */
    const take = (then) => {
      element.close();
      inTurn(() => open(entry).then(then));
    };
    const name = html("input", {
      value: entry.name,
      placeholder: t("No name yet"),
      "aria-label": t("Its name"),
      input: () => {
        entry.name = name.value;
        renames = renames.then(() => library.rename(entry.id, entry.name)).catch(trouble.show);
      },
    });
    const remove = async () => {
      await library.delete(entry.id);
      entries = entries.filter((it) => it !== entry);
      draw();
    };
    const buttons = html("div", { class: "row even" });
    // The second question is not where the first was, so a double click deletes nothing.
    const confirm = () =>
      fill(
        buttons,
        button(t("Delete for good"), () => remove().catch(trouble.show)),
        button(t("Keep it"), offer),
      );
    const offer = () =>
      fill(
        buttons,
        button(t("Open"), () => take(), { class: "primary" }),
        button(t("Export"), () => take(save)),
        button(t("Delete"), confirm),
      );
    offer();
    return html(
      "div",
      { class: "card entry" },
      name,
      html("p", { class: "quiet" }, facts(entry)),
      buttons,
    );
  }

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = entries.filter((entry) => {
      const text = `${entry.name} ${facts(entry)}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    const more = found.length - MOST_LISTED;
    fill(
      list,
      ...found.slice(0, MOST_LISTED).map(row),
      more > 0 && html("p", { class: "quiet" }, t("Search to find the other {more}.", { more })),
      found.length === 0 &&
        (entries.length > 0
          ? t("Nothing has those words.")
          : t("Whatever you play or open is kept here.")),
    );
  }

  const search = html("input", { type: "search", input: draw });
  const list = html("div", { id: "library", class: "stack" });
  draw();
  const element = dialog(
    t("Your games and studies"),
    field(t("Search"), search),
    trouble.element,
    list,
  );
}
