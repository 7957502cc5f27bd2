// The engine's best lines, live, and the one that is being looked at.

import { search, stopSearch } from "../engine/engine.js";
import { setSettings, settings } from "../state/settings.js";
import { language, t } from "../text/text.js";
import { toggle } from "../ui/controls.js";
import { button, fill, html } from "../ui/dom.js";
import { causeOf } from "../ui/notices.js";
import { lineMarks, outlookInWords, outlookMarks, percentages, rankAt } from "./outcomes.js";

/** @import { Outlook, Outlooks, Position, View } from "../engine/messages" */

const COMPACT = new Intl.NumberFormat(language, { notation: "compact" });

export class Lines {
  /** @type {{ position: Position, view: View } | null} */
  #subject = null;
  /** @type {Outlooks | null} */
  #outlooks = null;
  /** The rank of the line under the pointer or the keyboard's focus, or -1. */
  #pointed = -1;
  /**
   * The line that was tapped. It stays as it was while the search goes on.
   *
   * @type {string[] | null}
   */
  #pinned = null;
  #listeners;

  #effort = html("span", { id: "effort", class: "quiet" });
  #key = html("p", { class: "quiet" });
  /** Its rows are kept from one depth to the next, so that they can be pointed at and pressed. */
  #rows = html("div", { id: "lines" });
  #pinning = html("div", { class: "row even" });
  element = html(
    "div",
    { class: "card" },
    html(
      "div",
      { class: "row apart" },
      toggle(t("Engine"), settings.isAnalysing, (isOn) => this.#switch(isOn)),
      this.#effort,
    ),
    this.#rows,
    this.#pinning,
    this.#key,
  );

  /** @param {{ onMarks: () => unknown, onLine: (line: string[]) => unknown, onRest: () => unknown }} listeners */
  constructor(listeners) {
    this.#listeners = listeners;
  }

  /**
   * @param {Position} position
   * @param {View} view
   */
  async study(position, view) {
    stopSearch();
    this.#subject = { position, view };
    [this.#outlooks, this.#pointed, this.#pinned] = [null, -1, null];
    const isWanted = settings.isAnalysing && !view.ending;
    this.#rows.style.setProperty("--rows", String(isWanted ? settings.analysisLines : 0));
    this.#draw(isWanted);
    if (!isWanted) return;
    const request = { position, millis: settings.analysisMillis, lines: settings.analysisLines };
    /** @type {(outlooks: Outlooks, isBusy: boolean) => void} */
    const hear = (outlooks, isBusy) => {
      this.#outlooks = outlooks;
      this.#draw(isBusy);
    };
    try {
      const last = await search(
        { type: "analyse", ...request },
        { onOutlooks: (it) => hear(it, true) },
      );
      if (!last) return;
      hear(last, false);
      this.#listeners.onRest();
    } catch (error) {
      this.#draw(false);
      fill(this.#key, html("span", { class: "bad-news", role: "alert" }, causeOf(error)));
    }
  }

  get isPreviewing() {
    return Boolean(this.#previewed);
  }

  get #previewed() {
    return this.#pinned ?? this.#outlooks?.lines[this.#pointed]?.line;
  }

  /** @param {(move: string) => boolean} isWanted */
  marks(isWanted) {
    if (!this.#subject || !this.#outlooks) return [];
    const [{ view }, line] = [this.#subject, this.#previewed];
    return line ? lineMarks(view, line) : outlookMarks(view, this.#outlooks, isWanted);
  }

  /**
   * Previews the line that begins on a spot, if one does.
   *
   * @param {number} spot
   * @param {(move: string) => boolean} isWanted
   */
  pointAt(spot, isWanted) {
    if (this.#subject && this.#outlooks)
      this.#point(rankAt(this.#subject.view, this.#outlooks, spot, isWanted));
  }

  /** @param {number} rank */
  #point(rank) {
    if (rank === this.#pointed) return;
    this.#pointed = rank;
    this.#listeners.onMarks();
  }

  /** @param {number} rank */
  #pin(rank) {
    const line = this.#outlooks?.lines[rank]?.line;
    [this.#pinned, this.#pointed] = [line && line[0] !== this.#pinned?.[0] ? line : null, -1];
    this.#draw(this.#effort.classList.contains("busy"));
    const pinned = this.#pinned;
    fill(
      this.#pinning,
      pinned && button(t("Add this line to the moves"), () => this.#listeners.onLine(pinned)),
    );
  }

  /** @param {boolean} isAnalysing */
  #switch(isAnalysing) {
    setSettings({ isAnalysing });
    if (this.#subject) this.study(this.#subject.position, this.#subject.view);
    this.#listeners.onRest();
  }

  /** @param {boolean} isBusy */
  #draw(isBusy) {
    const lines = this.#outlooks?.lines ?? [];
    while (this.#rows.childElementCount > lines.length) this.#rows.lastElementChild?.remove();
    lines.forEach((outlook, rank) => {
      const row = this.#rows.children[rank] ?? this.#rows.appendChild(this.#row(rank));
      row.setAttribute("aria-pressed", String(outlook.line[0] === this.#pinned?.[0]));
      fill(row, ...describe(outlook));
    });
    if (!this.#pinned) fill(this.#pinning);
    this.#effort.classList.toggle("busy", isBusy);
    fill(this.#effort, this.#outlooks && effortOf(this.#outlooks));
    const isChancy =
      settings.isAnalysing && this.#subject?.position.game.rule && !this.#subject.view.ending;
    fill(this.#key, isChancy && t("Win · draw · loss, for the side to move."));
    this.#listeners.onMarks();
  }

  /** @param {number} rank */
  #row(rank) {
    return button("", () => this.#pin(rank), {
      pointerenter: (event) => event.pointerType === "mouse" && this.#point(rank),
      pointerleave: () => this.#point(-1),
    });
  }
}

/** @param {Outlook} outlook */
function describe(outlook) {
  const { line, result } = outlook;
  const shares = result === "unknown" ? percentages(outlook) : null;
  const bar = html("span", { class: "chances" });
  bar.style.setProperty("--win", `${shares?.[0]}%`);
  bar.style.setProperty("--loss", `${shares?.[2]}%`);
  return [
    html("b", {}, line[0]),
    shares
      ? html("span", { class: "worth" }, bar, `${shares.join(" · ")}%`)
      : html(
          "span",
          { class: `worth ${{ win: "good-news", loss: "bad-news" }[String(result)] ?? ""}` },
          outlookInWords(outlook),
        ),
    html("span", { class: "quiet rest" }, line.slice(1).join(" ") || "\u00a0"),
  ];
}

/** @param {Outlooks} outlooks */
function effortOf({ is_solved, depth, nodes }) {
  if (is_solved) return t("Solved");
  return t("Depth {depth}, {nodes} nodes", { depth, nodes: COMPACT.format(nodes) });
}
