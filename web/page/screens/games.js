// Every game, each with its board and its rules.

import { drawPieces, drawSurface } from "../board/drawing.js";
import { Geometry } from "../board/geometry.js";
import { ask } from "../engine/engine.js";
import { NO_FLAGS, USUAL_SETUP } from "../state/match.js";
import { fromEngine } from "../text/text.js";
import { button, fill, html, svg } from "../ui/dom.js";
import { inTurn } from "./stage.js";

/** @import { Catalogue, GameEntry, Picture } from "../engine/messages" */
/** @import { Navigation } from "./stage.js" */

/**
 * The games from the most familiar on, each with a few moves for its picture.
 *
 * @type {Record<string, string>}
 */
const SAMPLES = {
  gomoku: "h8 i9 g9 i7 i8 g8 h10 j8 h9",
  tictactoe: "b2 a1 c3 a3 a2",
  connect4: "d d c e e c d f",
  cube: "a1/1 b2/2 d4/1 c3/3 b3/4 a4/2",
  connect6: "j10 k11 i11 j9 k9 l10 j12",
  infinite: "0:0 1:1 -1:1 1:-1 1:0 -1:0",
  mnk: "b2 c3 c2 a2",
  falling: "0 0 1 -1 1 2 0",
  falling8: "d e d d c f e",
  linetris: "a b c d e f g d e",
  circular: "a4 b4 e8 e7 h3 d1 d2",
  "circular-linetris": "a1 a2 a3 a4 b3 a5 a6 h6",
  crazy: "b2=x c3=o a4=o d2=x",
  silverman: "a1 b2 c1 d4",
  "silverman-hard": "b1 c3 a3 b2",
  gobang: "d4 e5 d5 d6 e4 c4 f3 e6",
};
const THUMBNAIL_CELLS = 9;

export class GamesScreen {
  element = html("div", { id: "games" });
  #catalogue;
  #navigation;

  /**
   * @param {Catalogue} catalogue
   * @param {Navigation} navigation
   */
  constructor(catalogue, navigation) {
    this.#catalogue = catalogue;
    this.#navigation = navigation;
  }

  async enter() {
    if (this.element.childElementCount > 0) return;
    const order = [
      ...new Set([...Object.keys(SAMPLES), ...this.#catalogue.games.map((it) => it.name)]),
    ];
    const games = this.#catalogue.games.toSorted(
      (a, b) => order.indexOf(a.name) - order.indexOf(b.name),
    );
    fill(this.element, ...(await Promise.all(games.map((entry) => this.#card(entry)))));
  }

  shown() {
    return null;
  }

  /** @param {GameEntry} entry */
  async #card({ name, title, summary }) {
    const game =
      name === USUAL_SETUP.game.name ? USUAL_SETUP.game : { name, rule: null, flags: NO_FLAGS };
    const path = (SAMPLES[name]?.split(" ") ?? []).map((played) => ({ played }));
    const { picture } = await ask({ type: "view", position: { game, opening: null, path } });
    const card = button("", () => inTurn(() => this.#navigation.play(game)), {
      class: "card",
      "data-game": name,
    });
    card.append(
      thumbnail(picture),
      html(
        "span",
        {},
        html("b", {}, fromEngine(title)),
        html("span", { class: "quiet" }, fromEngine(summary)),
      ),
    );
    return card;
  }
}

/** @param {Picture} picture */
function thumbnail(picture) {
  const [width, height] = [picture.columns.length, picture.rows.length];
  const [columns, rows] = [Math.min(width, THUMBNAIL_CELLS), Math.min(height, THUMBNAIL_CELLS)];
  const left = Math.floor((width - columns) / 2);
  const top = Math.floor((height - rows) / (picture.falls ? 1 : 2));
  const geometry = new Geometry(picture, { left, top, columns, rows });
  const viewBox = `0 0 ${geometry.width} ${geometry.height}`;
  const attributes = { class: `board ${picture.look}`, viewBox, "aria-hidden": true };
  return svg("svg", attributes, drawSurface(geometry), drawPieces(geometry, false));
}
