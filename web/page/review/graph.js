// Black's share of the points to expect, move by move.

import { t } from "../text/text.js";
import { svg } from "../ui/dom.js";

/** @import { MoveReview } from "../engine/messages" */

/**
 * @param {MoveReview[]} moves
 * @param {number} ply
 * @param {(ply: number) => unknown} go
 */
export function drawGraph(moves, ply, go) {
  /** @type {(move: MoveReview, chance: number) => number} */
  const depth = (move, chance) => (move.colour === "black" ? 1 - chance : chance);
  const ys = [
    depth(moves[0], moves[0].best_win_chance),
    ...moves.map((it) => depth(it, it.win_chance)),
  ];
  const slips = moves.filter((move) => move.mark || move.lost);
  const end = moves.length;
  const graph = svg(
    "svg",
    {
      id: "graph",
      viewBox: `0 -0.06 ${end} 1.12`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": t("Black's chances after each move"),
      click: (event) => {
        const box = graph.getBoundingClientRect();
        go(Math.round(((event.clientX - box.left) / box.width) * end));
      },
    },
    svg("polygon", {
      class: "share",
      points: `0,2 ${ys.map((y, x) => `${x},${y}`).join(" ")} ${end},2`,
    }),
    svg("path", { class: "even", d: `M0 0.5H${end}` }),
    svg("path", { class: "now", d: `M${ply} -1V2` }),
    ...slips.map((it) =>
      svg("path", { class: `slip ${it.mark}`, d: `M${it.ply} ${ys[it.ply]}h0.0001` }),
    ),
  );
  return graph;
}
