// Preparing for a tournament: four panes, each of which is a screen in small.

import { stopSearch } from "../../engine/engine.js";
import { keep, recall } from "../../state/storage.js";
import { t } from "../../text/text.js";
import { button, fill, html } from "../../ui/dom.js";
import { inTurn } from "../stage.js";
import { DecisionsPane } from "./decisions.js";
import { DrillPane } from "./drill.js";
import { ExplorerPane } from "./explorer.js";
import { PuzzlesPane } from "./puzzles.js";

/** @import { Catalogue } from "../../engine/messages" */
/** @import { Navigation, Screen } from "../stage.js" */

/** @typedef {"Puzzles" | "Explorer" | "Decisions" | "Drill"} Name */

export class PrepareScreen {
  /** @type {Record<Name, Screen>} */
  #panes;
  /** @type {Name} */
  #current;
  #names;
  element = html("div", { class: "stack" });

  /**
   * @param {Catalogue} catalogue
   * @param {Navigation} navigation
   * @param {Screen} analysis
   */
  constructor(catalogue, navigation, analysis) {
    const puzzles = new PuzzlesPane(navigation);
    this.#panes = {
      Puzzles: puzzles,
      Explorer: new ExplorerPane(catalogue, navigation, {
        add: (found) => puzzles.add(found),
        solve: () => this.#go("Puzzles"),
      }),
      Decisions: new DecisionsPane(catalogue, navigation),
      Drill: new DrillPane(catalogue, navigation, analysis),
    };
    this.#names = /** @type {Name[]} */ (Object.keys(this.#panes));
    this.#current = this.#names.find((name) => name === recall("pane")) ?? "Puzzles";
  }

  enter() {
    return this.#go(this.#current);
  }

  shown() {
    return this.#panes[this.#current].shown();
  }

  /** @param {Name} name */
  async #go(name) {
    stopSearch();
    this.#current = name;
    keep("pane", name);
    const tabs = this.#names.map((it) =>
      button(t(it), () => inTurn(() => this.#go(it)), { "aria-pressed": it === name }),
    );
    const pane = this.#panes[name];
    fill(this.element, html("div", { id: "panes", class: "row even" }, ...tabs), pane.element);
    await pane.enter();
  }
}
