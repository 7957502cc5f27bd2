// Draws what explains a position: the lines of a foul, a zone, a slide, or an edge.

import { svg } from "../ui/dom.js";

/** @import { Side } from "../engine/messages" */
/** @import { Geometry } from "./geometry.js" */

/**
 * @typedef {{ kind: "foul-line" | "slide", from: number, to: number }
 *   | { kind: "zone" | "barred-zone", centre: number, reach: number }
 *   | { kind: "vanished" | "seam", side: Side }} Guide
 */

/**
 * @param {Geometry} geometry
 * @param {Guide[]} guides
 */
export function drawGuides(geometry, guides) {
  return guides.map((it) => svg("path", { class: `guide ${it.kind}`, d: outline(geometry, it) }));
}

/**
 * @param {Geometry} geometry
 * @param {Guide} guide
 */
function outline(geometry, guide) {
  if ("from" in guide) {
    const [from, to] = [geometry.centre(guide.from), geometry.centre(guide.to)];
    if (!from || !to) return "";
    // A slide stops short of its piece.
    const share = guide.kind === "slide" ? 0.55 : 1;
    return `M${from.x} ${from.y}l${share * (to.x - from.x)} ${share * (to.y - from.y)}`;
  }
  if ("reach" in guide) {
    const [centre, half] = [geometry.centre(guide.centre), guide.reach + 0.5];
    if (!centre) return "";
    return `M${centre.x - half} ${centre.y - half}h${2 * half}v${2 * half}h${-2 * half}z`;
  }
  const [{ x, y }, { columns, rows }] = [geometry.corner(0), geometry.viewport];
  return {
    top: `M${x} ${y}h${columns}`,
    bottom: `M${x} ${y + rows}h${columns}`,
    left: `M${x} ${y}v${rows}`,
    right: `M${x + columns} ${y}v${rows}`,
  }[guide.side];
}
