// Which part of a large or endless board is in view.

import { clamp } from "./geometry.js";

/** @import { Picture } from "../engine/messages" */
/** @import { Viewport } from "./geometry.js" */

/** A board whose cells would be narrower than this many pixels is shown in part. */
const NARROWEST_CELL = 16;
const ENDLESS_CELLS = 15;
/** The most cells across that such a board starts with. */
const USUAL_CELLS = 25;
const FEWEST_CELLS = 7;
const ZOOM_STEP = 1.3;
/** Of the view of an endless floor: its height for its width. */
const FLOOR_SHAPE = 0.75;

export class Framing {
  /** @type {Picture | null} */
  #picture = null;
  /** The cells across the view, once the person has zoomed. */
  #zoomed = 0;
  #fitting = ENDLESS_CELLS;
  #left = 0;
  #top = 0;

  /**
   * Keeps the same cells in view, though an endless board's picture has grown.
   *
   * @param {Picture} picture
   * @param {number} pixels The width that there is for it.
   */
  follow(picture, pixels) {
    const old = this.#picture;
    const shape = (/** @type {Picture} */ it) =>
      `${it.look} ${it.is_endless || [it.columns.length, it.rows.length]}`;
    this.#picture = picture;
    this.#fitting = Math.max(ENDLESS_CELLS, Math.floor(pixels / NARROWEST_CELL));
    if (old && shape(old) === shape(picture)) {
      this.#left += picture.is_endless ? Number(old.columns[0]) - Number(picture.columns[0]) : 0;
      this.#top += picture.is_endless ? Number(picture.rows[0]) - Number(old.rows[0]) : 0;
      return;
    }
    this.#zoomed = 0;
    const { columns, rows } = this.viewport;
    this.#left = Math.floor((picture.columns.length - columns) / 2);
    this.#top = Math.floor((picture.rows.length - rows) / (picture.falls ? 1 : 2));
  }

  get #sides() {
    return [this.#picture?.columns.length ?? 1, this.#picture?.rows.length ?? 1];
  }

  get #cells() {
    return (
      this.#zoomed ||
      (this.#picture?.is_endless ? ENDLESS_CELLS : Math.min(USUAL_CELLS, this.#fitting))
    );
  }

  /** Whether the board is too large to be seen whole and played with ease. */
  get isLarge() {
    return Math.max(...this.#sides) > this.#fitting || Boolean(this.#picture?.is_endless);
  }

  /** @returns {Viewport} */
  get viewport() {
    const [width, height] = this.#sides;
    const isFloor = this.#picture?.falls && this.#picture.is_endless;
    const cells = this.isLarge ? this.#cells : Number.POSITIVE_INFINITY;
    const columns = Math.min(width, cells);
    const rows = Math.min(height, Math.round(cells * (isFloor ? FLOOR_SHAPE : 1)));
    const [left, top] = [clamp(this.#left, 0, width - columns), clamp(this.#top, 0, height - rows)];
    return { left, top, columns, rows };
  }

  /**
   * @param {number} left
   * @param {number} top
   */
  moveTo(left, top) {
    [this.#left, this.#top] = [left, top];
    ({ left: this.#left, top: this.#top } = this.viewport);
  }

  /**
   * Pans as little as brings a cell into view, with another beyond it.
   *
   * @param {{ column: number, row: number }} cell
   */
  reveal({ column, row }) {
    const { left, top, columns, rows } = this.viewport;
    /** @type {(first: number, count: number, at: number) => number} */
    const covering = (first, count, at) =>
      at < first || at >= first + count ? clamp(first, at + 2 - count, at - 1) : first;
    this.moveTo(covering(left, columns, column), covering(top, rows, row));
  }

  /** @param {boolean} isCloser */
  zoom(isCloser) {
    const before = this.viewport;
    const cells = Math.round(this.#cells * ZOOM_STEP ** (isCloser ? -1 : 1));
    this.#zoomed = clamp(cells, FEWEST_CELLS, Math.max(...this.#sides));
    const { columns, rows } = this.viewport;
    this.moveTo(
      before.left + Math.trunc((before.columns - columns) / 2),
      before.top + Math.trunc((before.rows - rows) / (this.#picture?.falls ? 1 : 2)),
    );
  }
}
