// Draws a picture as SVG: the surface, the pieces, and what is laid over them.

import { t } from "../text/text.js";
import { svg } from "../ui/dom.js";

/** @import { Colour, Look } from "../engine/messages" */
/** @import { Geometry } from "./geometry.js" */

/**
 * Something laid over a spot.
 *
 * @typedef {object} Mark
 * @property {number} spot
 * @property {"best" | "good" | "win" | "draw" | "loss" | "unknown" | "hint" | "ring" | "dot" | "label" | "ghost"} kind
 * @property {string} [text]
 * @property {string} [note] Smaller, below the text.
 * @property {Colour} [colour] Of a ghost, which is a piece that is not really there.
 */

/** @param {Geometry} geometry */
export function drawSurface(geometry) {
  const { picture, width, height } = geometry;
  const rx = 0.22 * geometry.scale;
  const group = svg("g", {}, gradients(), svg("rect", { class: "surface", width, height, rx }));
  for (let layer = 0; layer < picture.layers; layer++) {
    group.append(...SURFACES[picture.look](geometry, layer), ...labels(geometry, layer));
  }
  return group;
}

function gradients() {
  /** @param {string[]} colours */
  const stops = (...colours) =>
    colours.map((colour, at) =>
      svg("stop", { offset: at / (colours.length - 1), "stop-color": colour }),
    );
  const lit = { cx: 0.36, cy: 0.3, r: 0.75 };
  return svg(
    "defs",
    {},
    svg("radialGradient", { id: "slate", ...lit }, ...stops("#5c5f66", "#1d1e21", "#09090a")),
    svg("radialGradient", { id: "shell", ...lit }, ...stops("#fff", "#f3f1ea", "#c9c6bb")),
    svg("linearGradient", { id: "wood", x2: 1, y2: 1 }, ...stops("#ecca8b", "#e2b870", "#dcae63")),
  );
}

/** @type {Record<Look, (geometry: Geometry, layer: number) => SVGElement[]>} */
const SURFACES = {
  stones(geometry) {
    const { picture, viewport } = geometry;
    const { x, y } = geometry.corner(0);
    const [width, height] = [picture.columns.length, picture.rows.length];
    // A line stops at the board's edge, and runs on where the board does.
    const inset = (/** @type {boolean} */ isEdge) => (isEdge && !picture.is_endless ? 0.5 : 0);
    const left = x + inset(viewport.left === 0);
    const right = x + viewport.columns - inset(viewport.left + viewport.columns === width);
    const top = y + inset(viewport.top === 0);
    const bottom = y + viewport.rows - inset(viewport.top + viewport.rows === height);
    const d = [
      ...range(viewport.columns).map((at) => `M${x + at + 0.5} ${top}V${bottom}`),
      ...range(viewport.rows).map((at) => `M${left} ${y + at + 0.5}H${right}`),
    ];
    const isWhole = viewport.columns === width && viewport.rows === height && !picture.is_endless;
    const edge = `M${left} ${top}H${right}V${bottom}H${left}Z`;
    const stars = starPoints(geometry).flatMap((spot) => geometry.centre(spot) ?? []);
    return [
      svg("path", { class: "lines", d: d.join("") }),
      ...(isWhole ? [svg("path", { class: "lines edge", d: edge })] : []),
      ...stars.map(({ x, y }) => svg("circle", { class: "star", cx: x, cy: y, r: 0.09 })),
    ];
  },

  marks(geometry, layer) {
    const { x, y } = geometry.corner(layer);
    const { columns, rows } = geometry.viewport;
    const d = [
      ...range(columns - 1).map((at) => `M${x + at + 1} ${y}v${rows}`),
      ...range(rows - 1).map((at) => `M${x} ${y + at + 1}h${columns}`),
    ];
    return [
      svg("rect", { class: "paper", x, y, width: columns, height: rows, rx: 0.1 }),
      svg("path", { class: "lines", d: d.join("") }),
    ];
  },

  discs(geometry) {
    const { x, y } = geometry.corner(0);
    const { picture, viewport } = geometry;
    const { columns, rows } = viewport;
    const holes = [...geometry.spots()].map((spot) => {
      // Where pieces rest on any side, it is not plain to see where they may go.
      const isOpen = !picture.falls && picture.spots[spot].is_open;
      const { x: cx, y: cy } = geometry.centre(spot) ?? {};
      return svg("circle", { class: isOpen ? "hole open" : "hole", cx, cy, r: 0.41 });
    });
    const floor = picture.falls
      ? `M${x} ${y + rows}h${columns}`
      : `M${x} ${y}h${columns}v${rows}h${-columns}z`;
    const showsFloor = viewport.top + rows === picture.rows.length;
    return [...holes, ...(showsFloor ? [svg("path", { class: "floor", d: floor })] : [])];
  },
};

/** @param {Geometry} geometry */
function starPoints(geometry) {
  const { columns, rows, is_endless } = geometry.picture;
  if (is_endless) {
    const [column, row] = [columns.indexOf("0"), rows.indexOf("0")];
    return column < 0 || row < 0 ? [] : [geometry.spot(column, row, 0)];
  }
  const [width, height] = [columns.length, rows.length];
  const side = Math.min(width, height);
  const inset = side < 12 ? 2 : 3;
  const stars =
    side < 9
      ? []
      : [inset, width - 1 - inset].flatMap((x) => [inset, height - 1 - inset].map((y) => [x, y]));
  if (width % 2 && height % 2) stars.push([(width - 1) / 2, (height - 1) / 2]);
  return stars.map(([x, y]) => geometry.spot(x, y, 0));
}

/**
 * @param {Geometry} geometry
 * @param {number} layer
 */
function labels(geometry, layer) {
  const { picture, viewport, scale } = geometry;
  const { x, y } = geometry.corner(layer);
  const size = (picture.layers > 1 ? 0.24 : 0.4 * scale) * (picture.is_endless ? 0.85 : 1);
  const gap = picture.layers > 1 ? 0.2 : 0.35 * scale;
  /** @type {(text: string, x: number, y: number) => SVGElement} */
  const label = (text, x, y) => words(text, size, { x, y, kind: "coordinate" });
  const [columns, rows] = [range(viewport.columns), range(viewport.rows)];
  return [
    ...columns.map((at) =>
      label(picture.columns[viewport.left + at], x + at + 0.5, y + rows.length + gap),
    ),
    ...rows.map((at) => label(picture.rows[viewport.top + at], x - gap, y + at + 0.5)),
    ...(picture.layers > 1
      ? [label(t("Layer {number}", { number: layer + 1 }), x + columns.length / 2, y - gap)]
      : []),
  ];
}

/**
 * @param {Geometry} geometry
 * @param {boolean} withNumbers
 */
export function drawPieces(geometry, withNumbers) {
  const { spots, look } = geometry.picture;
  const group = svg("g");
  for (const at of geometry.spots()) {
    const { name, stone, number, is_foul, is_last, is_winning } = spots[at];
    if (!stone && !is_foul) continue;
    const classes = stone ? ["stone", stone, is_last && "last", is_winning && "winning"] : ["foul"];
    const text = withNumbers && number ? String(number) : "";
    group.append(
      svg(
        "g",
        {
          class: classes.filter(Boolean).join(" "),
          "data-name": name,
          transform: shift(geometry, at),
        },
        look === "marks" &&
          (is_last || is_winning) &&
          svg("rect", { class: "glow", x: -0.44, y: -0.44, width: 0.88, height: 0.88, rx: 0.1 }),
        ...(stone ? piece(look, stone) : [svg("path", { d: cross(0.2) })]),
        look !== "marks" && is_winning && svg("circle", { class: "halo", r: 0.45 }),
        look === "discs" && is_last && !is_winning && svg("circle", { class: "rim", r: 0.43 }),
        look === "stones" && is_last && !text && svg("circle", { class: "pip", r: 0.12 }),
        text && words(text, text.length > 2 ? 0.36 : 0.46, { kind: "number" }),
      ),
    );
  }
  return group;
}

/**
 * @param {Look} look
 * @param {Colour} colour
 */
function piece(look, colour) {
  /** @param {number} size */
  const sign = (size) =>
    colour === "black"
      ? svg("path", { class: "sign", d: cross(size) })
      : svg("circle", { class: "sign", r: 1.1 * size });
  if (look === "marks") return [sign(0.24)];
  if (look === "discs") return [svg("circle", { class: "body", r: 0.43 }), sign(0.15)];
  return [
    svg("circle", { class: "shadow", cx: 0.03, cy: 0.05, r: 0.47 }),
    svg("circle", { class: "body", r: 0.465 }),
  ];
}

/**
 * @param {Geometry} geometry
 * @param {Mark[]} marks
 */
export function drawMarks(geometry, marks) {
  const { look, spots } = geometry.picture;
  const shown = marks.filter(({ spot }) => geometry.centre(spot));
  const drawn = shown.map((mark) => {
    const { spot, kind, colour } = mark;
    const attributes = {
      class: `mark ${kind} ${colour ?? ""}`,
      "data-name": spots[spot].name,
      transform: shift(geometry, spot),
    };
    return svg("g", attributes, ...(colour ? ghost(look, colour, mark.text) : badge(look, mark)));
  });
  return svg("g", {}, ...drawn);
}

/**
 * @param {Look} look
 * @param {Colour} colour
 * @param {string | undefined} text
 */
function ghost(look, colour, text) {
  const inCorner = look === "marks";
  const place = inCorner ? { x: 0.34, y: -0.34 } : {};
  return [...piece(look, colour), text && words(text, inCorner ? 0.22 : 0.46, place)];
}

/**
 * @param {Look} look
 * @param {Mark} mark
 */
function badge(look, { kind, text, note }) {
  /** @type {Partial<Record<Mark["kind"], number>>} */
  const radii = { dot: 0.16, ring: 0.45, hint: 0.38, label: 0.33 };
  const radius = radii[kind] ?? (look === "marks" ? 0.36 : 0.46);
  // Among X and O, a round badge would look like an O.
  const rx = look === "marks" && kind !== "dot" ? 0.1 : radius;
  const size = Math.min(note ? 0.38 : radius, (2.4 * radius) / (text?.length ?? 1));
  return [
    svg("rect", {
      class: "badge",
      x: -radius,
      y: -radius,
      width: 2 * radius,
      height: 2 * radius,
      rx,
    }),
    text && words(text, size, { y: note ? -0.1 : 0 }),
    note && words(note, 0.23, { y: 0.22, kind: "note" }),
  ];
}

/**
 * Text centred on a point. It is set large and scaled down, since browsers round tiny fonts.
 *
 * @param {string} text
 * @param {number} size
 * @param {{ x?: number, y?: number, kind?: string }} options
 */
function words(text, size, { x = 0, y = 0, kind } = {}) {
  const transform = `translate(${x} ${y}) scale(${size / 20})`;
  return svg("text", { class: kind, y: 7, "font-size": 20, transform }, text);
}

/**
 * Lines through a spot, which show past the finger that is on it.
 *
 * @param {Geometry} geometry
 * @param {number} spot
 */
export function drawAim(geometry, spot) {
  const { x, y } = geometry.centre(spot) ?? { x: -1, y: -1 };
  return svg("path", { class: "aim", d: `M${x} 0V${geometry.height}M0 ${y}H${geometry.width}` });
}

/**
 * @param {Geometry} geometry
 * @param {number} spot
 */
function shift(geometry, spot) {
  const centre = geometry.centre(spot);
  return `translate(${centre?.x} ${centre?.y})`;
}

/** @param {number} arm */
function cross(arm) {
  return `M${-arm} ${-arm}L${arm} ${arm}M${arm} ${-arm}L${-arm} ${arm}`;
}

/** @param {number} count */
function range(count) {
  return Array.from({ length: count }, (_, at) => at);
}
