// A board on the page: it shows a picture, and hears the mouse, the finger and the keyboard.

import { t } from "../text/text.js";
import { button, fill, html, svg } from "../ui/dom.js";
import { drawAim, drawMarks, drawPieces, drawSurface } from "./drawing.js";
import { Framing } from "./framing.js";
import { Geometry } from "./geometry.js";
import { drawGuides } from "./guides.js";
import { landing, spotInWords } from "./spots.js";

/** @import { Colour, Picture } from "../engine/messages" */
/** @import { Mark } from "./drawing.js" */
/** @import { Guide } from "./guides.js" */

/**
 * @typedef {object} Scene
 * @property {Picture} picture
 * @property {Guide[]} [guides]
 * @property {Colour | null} [inHand] The piece that pointing would place, if any.
 * @property {(spot: number) => unknown} [onPick]
 * @property {(spot: number) => unknown} [onHover] Given -1 when the pointer leaves.
 */

/** On cells narrower than this many pixels, a finger aims with one tap and places with another. */
const FINGER = 40;
/** A pointer that travels this many pixels is dragging. */
const DRAG = 9;
/** @type {Record<string, [right: number, down: number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  withNumbers = false;
  confirmsTaps = true;
  drawing = svg("svg", { class: "board", "aria-hidden": true });
  #frame = html("div", {
    id: "board",
    tabindex: 0,
    role: "application",
    "aria-label": t("The board. Arrow keys move over it, and Enter plays."),
  });
  #voice = html("div", { class: "unseen", "aria-live": "polite" });
  /** The board's own buttons, for the page to put below it. */
  tools = html("div", { class: "row" });
  element = html("div", { class: "board-box" }, this.#frame, this.#voice);

  #framing = new Framing();
  #marks = svg("g");
  #pointer = svg("g");
  /** @type {Mark[]} */
  #marked = [];
  /**
   * Why the last pick was refused.
   *
   * @type {Guide[]}
   */
  #explanation = [];
  /** @type {(Scene & { geometry: Geometry }) | null} */
  #scene = null;
  /** The spots under the mouse and the keyboard's cursor, and the one that a finger has aimed at. */
  #hovered = -1;
  #cursor = -1;
  #aimed = -1;
  /** @type {{ x: number, y: number, left: number, top: number, isDrag: boolean } | null} */
  #press = null;

  constructor() {
    const frame = this.#frame;
    frame.append(this.drawing);
    frame.addEventListener("pointerdown", (event) => this.#pressed(event));
    frame.addEventListener("pointermove", (event) => this.#moved(event));
    frame.addEventListener("pointerup", (event) => this.#released(event));
    frame.addEventListener("pointercancel", () => {
      this.#press = null;
    });
    frame.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "mouse" && this.#hover(-1),
    );
    // A click leaves the arrow keys to the page, where they step through the game.
    frame.addEventListener("mousedown", (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });
    frame.addEventListener("keydown", (event) => this.#key(event));
    frame.addEventListener("focus", () => this.#point(this.#cursor));
    frame.addEventListener("blur", () => {
      this.#scene?.onHover?.(this.#hovered);
      this.#drawPointer();
    });
    addEventListener("resize", () => this.redraw());
  }

  /**
   * @param {Scene} scene
   * @param {Mark[]} marks
   */
  show(scene, marks = []) {
    const { picture } = scene;
    const old = this.#scene?.picture;
    this.#framing.follow(picture, this.element.clientWidth);
    const geometry = new Geometry(picture, this.#framing.viewport);
    if (picture !== old) {
      const last = picture.spots.findIndex((spot) => spot.is_last);
      if (last >= 0) this.#framing.reveal(geometry.place(last));
      // An endless board's spots are numbered anew as it grows.
      const name = old?.spots[this.#cursor]?.name;
      if (picture.spots[this.#cursor]?.name !== name) {
        this.#cursor = picture.spots.findLastIndex((spot) => spot.name === name);
      }
      this.#aimed = this.#hovered = -1;
      this.#explanation = [];
    }
    this.#scene = { ...scene, geometry };
    this.#marked = marks;
    this.redraw();
  }

  /** @param {Mark[]} marks */
  mark(marks) {
    this.#marked = marks;
    if (this.#scene) fill(this.#marks, drawMarks(this.#scene.geometry, marks));
  }

  /** @param {Guide[]} guides They stay until the next pick, or the next picture. */
  explain(guides) {
    this.#explanation = guides;
    this.redraw();
  }

  redraw() {
    if (!this.#scene) return;
    const { picture } = this.#scene;
    this.#framing.follow(picture, this.element.clientWidth);
    const geometry = new Geometry(picture, this.#framing.viewport);
    this.#scene.geometry = geometry;
    this.drawing.setAttribute("viewBox", `0 0 ${geometry.width} ${geometry.height}`);
    this.drawing.setAttribute("class", `board ${picture.look}`);
    this.#frame.style.setProperty("--shape", String(geometry.width / geometry.height));
    this.#frame.classList.toggle("pans", this.#framing.isLarge);
    const pieces = drawPieces(geometry, this.withNumbers);
    const guides = drawGuides(geometry, [...(this.#scene.guides ?? []), ...this.#explanation]);
    fill(this.drawing, drawSurface(geometry), pieces, ...guides, this.#marks, this.#pointer);
    this.mark(this.#marked);
    this.#drawPointer();
  }

  #drawPointer() {
    if (!this.#scene) return;
    const { geometry, picture, inHand } = this.#scene;
    const cursor = document.activeElement === this.#frame ? this.#cursor : -1;
    const target = landing(
      picture,
      [this.#aimed, this.#hovered, cursor].find((it) => it >= 0) ?? -1,
    );
    /** @type {Mark[]} */
    const marks = [{ spot: cursor, kind: "ring" }];
    if (inHand && picture.spots[target]?.is_open) {
      marks.push({ spot: target, kind: "ghost", colour: inHand });
    }
    fill(
      this.#pointer,
      this.#aimed >= 0 && drawAim(geometry, this.#aimed),
      drawMarks(geometry, marks),
    );

    /** @type {(label: string, name: string, isCloser: boolean) => HTMLElement | false} */
    const zoom = (label, name, isCloser) =>
      this.#framing.isLarge && button(label, () => this.#zoom(isCloser), { "aria-label": name });
    const aimed = picture.spots[this.#aimed]?.name;
    fill(
      this.tools,
      aimed &&
        button(t("Confirm {cell}", { cell: aimed }), () => this.#pick(this.#aimed), {
          class: "primary",
        }),
      zoom("−", t("Zoom out"), false),
      zoom("+", t("Zoom in"), true),
    );
  }

  /** @param {boolean} isCloser */
  #zoom(isCloser) {
    this.#framing.zoom(isCloser);
    this.redraw();
  }

  get #cellPixels() {
    return this.drawing.getScreenCTM()?.a ?? 1;
  }

  /** @param {PointerEvent} event */
  #spotUnder({ clientX, clientY }) {
    const point = new DOMPoint(clientX, clientY).matrixTransform(
      this.drawing.getScreenCTM()?.inverse(),
    );
    return this.#scene ? landing(this.#scene.picture, this.#scene.geometry.spotAt(point)) : -1;
  }

  /** @param {PointerEvent} event */
  #pressed(event) {
    const { left, top } = this.#framing.viewport;
    const isPress = event.isPrimary && event.button === 0;
    this.#press = isPress ? { x: event.clientX, y: event.clientY, left, top, isDrag: false } : null;
    if (isPress) this.#frame.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #moved(event) {
    const press = this.#press;
    if (!press) {
      if (event.pointerType === "mouse") this.#hover(this.#spotUnder(event));
      return;
    }
    const [right, down] = [event.clientX - press.x, event.clientY - press.y];
    press.isDrag ||= Math.hypot(right, down) > DRAG;
    if (!press.isDrag || !this.#framing.isLarge) return;
    const cells = (/** @type {number} */ pixels) => Math.round(pixels / this.#cellPixels);
    this.#framing.moveTo(press.left - cells(right), press.top - cells(down));
    this.#hovered = -1;
    this.redraw();
  }

  /** @param {PointerEvent} event */
  #released(event) {
    const [press, spot] = [this.#press, this.#spotUnder(event)];
    this.#press = null;
    // A mouse that slips within its cell has still clicked.
    const hasSlipped = event.pointerType === "mouse" && spot === this.#hovered;
    if (!press || spot < 0 || (press.isDrag && !hasSlipped)) return;
    const isUnsure = event.pointerType === "touch" && this.#cellPixels < FINGER;
    if (isUnsure && this.confirmsTaps && this.#scene?.inHand && spot !== this.#aimed) {
      this.#aimed = spot;
      this.#scene.onHover?.(spot);
      this.#drawPointer();
    } else {
      this.#pick(spot);
    }
  }

  /** @param {number} spot */
  #hover(spot) {
    if (spot === this.#hovered) return;
    this.#hovered = spot;
    this.#scene?.onHover?.(spot);
    this.#drawPointer();
  }

  /** @param {number} spot */
  #pick(spot) {
    this.#aimed = -1;
    this.explain([]);
    this.#scene?.onPick?.(spot);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (!this.#scene || event.altKey || event.ctrlKey || event.metaKey) return;
    const { geometry, picture } = this.#scene;
    if (this.#cursor < 0) this.#point(-1);
    if (event.key in ARROWS) this.#point(geometry.neighbour(this.#cursor, ...ARROWS[event.key]));
    else if (event.key === "Enter" || event.key === " ") this.#pick(landing(picture, this.#cursor));
    else return;
    event.preventDefault();
  }

  /**
   * Puts the keyboard's cursor on a spot, or for -1 in the middle.
   *
   * @param {number} spot
   */
  #point(spot) {
    if (!this.#scene) return;
    const { geometry, picture } = this.#scene;
    const { left, top, columns, rows } = geometry.viewport;
    const middle = geometry.spot(left + Math.floor(columns / 2), top + Math.floor(rows / 2), 0);
    this.#cursor = spot < 0 ? middle : spot;
    this.#hovered = -1;
    this.#framing.reveal(geometry.place(this.#cursor));
    this.#voice.textContent = spotInWords(picture, this.#cursor);
    if (spot >= 0) this.#scene.onHover?.(landing(picture, spot));
    this.redraw();
  }
}
