// What the server's book knows of the position, and adding to it.

import { ask } from "../engine/engine.js";
import { t } from "../text/text.js";
import { dialog, field, troubleLine } from "../ui/controls.js";
import { button, fill, html, percent } from "../ui/dom.js";
import { causeOf, notify } from "../ui/notices.js";
import { inTurn } from "./stage.js";

/** @import { BookMove, BookPage, Position } from "../engine/messages" */

export class BookCard {
  element = html("div", { id: "book", class: "card" });
  /** @type {Position | null} */
  #position = null;
  /** How many times the book has been asked. Answers may come out of order. */
  #asked = 0;
  #play;
  #comment;

  /**
   * @param {(move: string) => unknown} play
   * @param {() => string} comment The study's comment on the position.
   */
  constructor(play, comment) {
    this.#play = play;
    this.#comment = comment;
  }

  /** @param {Position | null} position Null hides the card. */
  async show(position) {
    this.#position = position;
    const asked = ++this.#asked;
    if (!position) return fill(this.element);
    const page = await ask({ type: "book", position }).catch(causeOf);
    if (asked !== this.#asked) return;
    if (typeof page === "string")
      fill(this.element, html("h3", {}, t("Book")), html("p", { class: "quiet" }, page));
    else this.#draw(position, page);
  }

  refresh() {
    return this.show(this.#position);
  }

  /**
   * @param {Position} position
   * @param {BookPage} page
   */
  #draw(position, { is_known, comment, moves, positions }) {
    /** @param {string | null} text */
    const keep = async (text) => {
      await ask({ type: "keep", position, comment: text, replaced: comment }).finally(() =>
        this.refresh(),
      );
      notify(t("It is in the book."));
    };
    const add = () => {
      // What the book already says is added to, and never written over.
      const own = this.#comment().trim();
      const joined = own.includes(comment) ? own : `${comment}\n\n${own}`;
      return keep(comment.includes(own) ? null : joined);
    };
    const correct = () => {
      const text = html("textarea", { rows: 6 }, comment);
      const trouble = troubleLine();
      const save = () => keep(text.value.trim()).then(() => element.close(), trouble.show);
      const element = dialog(
        t("The book's comment"),
        field(t("Its text, or nothing to remove it"), text),
        trouble.element,
        button(t("Save the comment"), save, { class: "primary" }),
      );
    };
    fill(
      this.element,
      html(
        "div",
        { class: "row apart" },
        html("h3", {}, t("Book")),
        html("span", { class: "quiet" }, t("{positions|position|positions}", { positions })),
      ),
      comment && html("p", { class: "comment" }, comment),
      comment && button(t("Correct the comment"), correct),
      moves.length > 0
        ? html(
            "div",
            { class: "chips" },
            ...moves.map((it) =>
              button(describe(it), () => this.#play(it.played), { title: it.comment || null }),
            ),
          )
        : html(
            "p",
            { class: "quiet" },
            is_known ? t("It has no moves from here yet.") : t("It does not have this position."),
          ),
      button(t("Add this position and its comment"), () => inTurn(add)),
    );
  }
}

/** @param {BookMove} move */
function describe({ played, result, points, depth, label, games }) {
  const estimate =
    points !== null && t("{share} at depth {depth}", { share: percent(points), depth: depth ?? 0 });
  const facts = [
    { win: t("proved win"), loss: t("proved loss"), draw: t("proved draw") }[String(result)] ??
      estimate,
    label && t("labelled {label}", { label }),
    games > 0 && t("{games|game|games}", { games }),
  ];
  return `${played} ${facts.filter(Boolean).join(", ")}`.trim();
}
