// Walking through an opening rule, with a value for each choice.

import { spotOf } from "../../board/spots.js";
import { ask, search, stopSearch } from "../../engine/engine.js";
import { USUAL_SETUP } from "../../state/match.js";
import { keep, recall } from "../../state/storage.js";
import { fromEngine, t } from "../../text/text.js";
import { field, select } from "../../ui/controls.js";
import { button, fill, html, percent } from "../../ui/dom.js";
import { causeOf } from "../../ui/notices.js";
import { CHOICES, dutyInWords, offerMarks, openingCard } from "../opening.js";
import { inTurn, other, setStatus, standing } from "../stage.js";
import { Desk, lookAfter, table } from "./desk.js";

/** @import { Mark } from "../../board/drawing.js" */
/** @import { Catalogue, Colour, Decision, OpeningRule, Rule } from "../../engine/messages" */
/** @import { Navigation } from "../stage.js" */
/** @import { Seen } from "./desk.js" */

/** A first look is shown while the longer one goes on. */
const LOOKS_MILLIS = [1000, 10_000];
const MOST_MARKED = 10;

/** @typedef {{ opening: OpeningRule, rule: Rule, size: string, turns: string[] }} Walk */

export class DecisionsPane {
  #catalogue;
  #navigation;
  /** @type {Walk} */
  #walk = recall("decisions") ?? { opening: "soosorv8", rule: "renju", size: "15", turns: [] };
  /** @type {Seen | null} */
  #seen = null;
  #desk = new Desk((move) => this.#choose(move));
  #near = html("input", { placeholder: "d4", change: () => inTurn(() => this.enter()) });
  #steps = html("div", { class: "stack" });
  #values = html("div", { class: "card" });
  #book = html("div", { class: "card" });
  #terms = html("div", { class: "card" });
  element = html(
    "div",
    { class: "stack" },
    this.#steps,
    this.#book,
    this.#values,
    this.#terms,
    this.#desk.form,
  );

  /**
   * @param {Catalogue} catalogue
   * @param {Navigation} navigation
   */
  constructor(catalogue, navigation) {
    this.#catalogue = catalogue;
    this.#navigation = navigation;
  }

  enter() {
    return this.#go(this.#walk);
  }

  shown() {
    return this.#desk.shown();
  }

  /** @param {string} turn One choice, or several with spaces between them. */
  #choose(turn) {
    return this.#go({ ...this.#walk, turns: [...this.#walk.turns, turn] });
  }

  /** @param {Walk} walk */
  async #go(walk) {
    const { opening, rule, size, turns } = walk;
    const usual = USUAL_SETUP.game;
    const game = { ...usual, rule, flags: { ...usual.flags, size } };
    const words = turns.flatMap((it) => it.split(/\s+/));
    const seen = await lookAfter({ game, opening, path: [] }, words);
    stopSearch();
    [this.#walk, this.#seen] = [walk, seen];
    keep("decisions", walk);
    const { view } = seen;
    const { pending } = view;
    const nameOf = (/** @type {Colour} */ seat) =>
      seat === "black" ? t("The first player") : t("The second player");
    const held = view.is_swapped ? other(view.seat) : view.seat;
    const duty = pending && dutyInWords(pending, view.mover).toLowerCase();
    setStatus(duty ? t("{who}: {duty}", { who: nameOf(view.seat), duty }) : standing(view), {
      view,
      colour: held,
    });
    this.#desk.show(seen, { marks: offerMarks(view), takesMove: Boolean(pending) });
    /** @type {(label: string, kept: string[]) => HTMLElement} */
    const back = (label, kept) =>
      button(label, () => inTurn(() => this.#go({ ...walk, turns: kept })), {
        disabled: turns.length === 0,
      });
    fill(
      this.#steps,
      openingCard(view, { nameOf, held, choose: (it) => inTurn(() => this.#choose(it)) }),
      html(
        "div",
        { class: "row even" },
        back(t("Take back"), turns.slice(0, -1)),
        back(t("Start again"), []),
        this.#desk.analyseButton(this.#navigation),
      ),
    );
    this.#drawTerms();
    fill(this.#book);
    fill(this.#values, !pending && html("p", {}, t("The opening is over.")));
    if (!pending) return;
    this.#value(seen).catch((error) =>
      fill(this.#values, html("p", { class: "bad-news" }, causeOf(error))),
    );
  }

  /** @param {Seen} seen */
  async #value(seen) {
    const { position, view } = seen;
    const isCurrent = () => this.#seen === seen && this.element.isConnected;
    const heading = html("h3", { class: "busy" }, t("Points for the player who chooses"));
    fill(this.#values, heading);
    if (this.#catalogue.has_book) {
      const known = (await ask({ type: "book", position })).decisions?.decisions ?? [];
      if (!isCurrent()) return;
      if (known.length > 0)
        fill(this.#book, html("h3", {}, t("Book")), this.#table("book-decisions", known));
    }
    const near = (view.pending?.is_for_balance && this.#near.value.trim()) || null;
    for (const millis of LOOKS_MILLIS) {
      const valued = isCurrent() && (await search({ type: "decide", position, millis, near }));
      if (!valued || !isCurrent()) return;
      fill(this.#values, heading, this.#table("decisions", valued.decisions));
      this.#desk.show(seen, { marks: [...offerMarks(view), ...marksOf(seen, valued.decisions)] });
    }
    heading.classList.remove("busy");
  }

  /**
   * @param {string} id
   * @param {Decision[]} decisions
   */
  #table(id, decisions) {
    const rows = decisions.map(({ choice, points, score, own_score }) => {
      const words = choice.split(" ").map((it) => CHOICES[it] ?? it);
      return [
        button(words.join(" "), () => inTurn(() => this.#choose(choice))),
        percent(points),
        String(score),
        String(own_score ?? ""),
      ];
    });
    const hasOwn = decisions.some((it) => it.own_score !== undefined);
    return table(id, [t("Choice"), t("Points"), t("Score"), hasOwn ? t("For black") : ""], rows);
  }

  #drawTerms() {
    const { openings, rules } = this.#catalogue;
    const walk = this.#walk;
    /** @param {string} opening */
    const isForRenju = (opening) => openings.some((it) => it.rule === opening && it.is_for_renju);
    /** @type {(name: keyof Walk, label: string, options: [string, string][]) => HTMLElement} */
    const chooser = (name, label, options) => {
      /** @param {string} value */
      const change = (value) => {
        const changed = { ...walk, [name]: value, turns: [] };
        const renju = isForRenju(changed.opening) && { rule: "renju", size: "15" };
        inTurn(() => this.#go(Object.assign(changed, renju)));
      };
      return field(label, select(options, String(walk[name]), change));
    };
    /** @type {(value: string, label?: string) => [string, string]} */
    const option = (value, label = value) => [value, fromEngine(label)];
    const isFree = !isForRenju(walk.opening);
    fill(
      this.#terms,
      html(
        "div",
        { class: "fields" },
        chooser(
          "opening",
          t("Opening rule"),
          openings.map((it) => option(it.rule, it.title)),
        ),
        isFree &&
          chooser(
            "rule",
            t("Rule"),
            rules.map((it) => option(it.rule)),
          ),
        isFree && chooser("size", t("Size"), [option("15"), option("19"), option("20")]),
        this.#seen?.view.pending?.is_for_balance && field(t("Place stones near"), this.#near),
      ),
    );
  }
}

/**
 * The best choices that are one cell.
 *
 * @param {Seen} seen
 * @param {Decision[]} decisions
 * @returns {Mark[]}
 */
function marksOf({ view }, decisions) {
  if (view.pending?.duty === "keep") return [];
  const cells = decisions.filter(({ choice }) => /^[a-z]+\d+$/.test(choice));
  return cells.slice(0, MOST_MARKED).map((it) => ({
    spot: spotOf(view.picture, it.choice),
    kind: it === decisions[0] ? "best" : "good",
    text: String(Math.round(100 * it.points)),
  }));
}
