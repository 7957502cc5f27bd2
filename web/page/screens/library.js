// The library: finding, opening, naming, exporting and deleting earlier games and studies.

import { allFiled } from "../state/filing.js";
import { deleteEntry, listEntries, renameEntry } from "../state/library.js";
import { dialog, field } from "../ui/controls.js";
import { button, counted, fill, html } from "../ui/dom.js";
import { complain } from "../ui/notices.js";
import { gameTitle, inTurn } from "./stage.js";

/** @import { Catalogue } from "../engine/messages" */
/** @import { Entry } from "../state/library.js" */

const MOST_LISTED = 100;
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * @param {Catalogue} catalogue
 * @param {{ open: (entry: Entry) => Promise<unknown>, save: () => unknown }} actions `save` saves
 *   whatever is open.
 */
export async function offerLibrary(catalogue, { open, save }) {
  await allFiled();
  let entries = await listEntries();

  /** @param {Entry} entry */
  const facts = ({ kind, game, players, moves, time }) =>
    [`${gameTitle(catalogue, game)} ${kind}`, players, counted(moves, "move"), DATE.format(time)]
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
      placeholder: "No name yet",
      "aria-label": "Its name",
      input: () => {
        entry.name = name.value;
        renameEntry(entry.id, entry.name).catch(complain);
      },
    });
    const remove = async () => {
      await deleteEntry(entry.id);
      entries = entries.filter((it) => it !== entry);
      draw();
    };
    const buttons = html("div", { class: "row even" });
    // The second question is not where the first was, so a double click deletes nothing.
    const confirm = () =>
      fill(
        buttons,
        button("Delete for good", () => remove().catch(complain)),
        button("Keep it", offer),
      );
    const offer = () =>
      fill(
        buttons,
        button("Open", () => take(), { class: "primary" }),
        button("Export", () => take(save)),
        button("Delete", confirm),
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
      more > 0 && html("p", { class: "quiet" }, `Search to find the other ${more}.`),
      found.length === 0 &&
        (entries.length > 0
          ? "Nothing has those words."
          : "Whatever you play or open is kept here."),
    );
  }

  const search = html("input", { type: "search", input: draw });
  const list = html("div", { id: "library", class: "stack" });
  draw();
  const element = dialog("Your games and studies", field("Search", search), list);
}
