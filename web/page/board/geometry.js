// Where a picture's spots lie in its drawing. The unit is the width of a cell.

/** @import { Picture } from "../engine/messages" */

/**
 * The columns and rows that are shown, counted from the top left.
 *
 * @typedef {{ left: number, top: number, columns: number, rows: number }} Viewport
 */

const BETWEEN_LAYERS = 0.75;
/** A board is drawn no larger than one of this many cells would be, less its labels. */
const SMALL_BOARD = 6;

export class Geometry {
  /**
   * @param {Picture} picture
   * @param {Viewport} viewport
   */
  constructor(picture, viewport) {
    this.picture = picture;
    this.viewport = viewport;
    /** The layers of a cube that stand side by side. */
    this.across = Math.ceil(Math.sqrt(picture.layers));
    const down = Math.ceil(picture.layers / this.across);
    const span = (/** @type {number} */ cells, /** @type {number} */ layers) =>
      layers * (cells + BETWEEN_LAYERS) - BETWEEN_LAYERS;
    const [wide, high] = [span(viewport.columns, this.across), span(viewport.rows, down)];
    /** Labels and margins shrink on a small board, whose cells are large. */
    this.scale = Math.min(1, Math.max(wide, high, SMALL_BOARD) / 14);
    const [labelled, plain] = [0.7 * this.scale, 0.25 * this.scale];
    this.left = labelled;
    this.top = picture.layers > 1 ? labelled : plain;
    this.width = this.left + wide + plain;
    this.height = this.top + high + labelled;
  }

  /**
   * The top left corner of a layer's cells.
   *
   * @param {number} layer
   */
  corner(layer) {
    const { columns, rows } = this.viewport;
    return {
      x: this.left + (layer % this.across) * (columns + BETWEEN_LAYERS),
      y: this.top + Math.floor(layer / this.across) * (rows + BETWEEN_LAYERS),
    };
  }

  /** @param {number} spot */
  place(spot) {
    const [width, height] = [this.picture.columns.length, this.picture.rows.length];
    const row = Math.floor(spot / width);
    return { column: spot % width, row: row % height, layer: Math.floor(row / height) };
  }

  /**
   * @param {number} column
   * @param {number} row
   * @param {number} layer
   */
  spot(column, row, layer) {
    return (layer * this.picture.rows.length + row) * this.picture.columns.length + column;
  }

  /**
   * A spot's centre, or null if it is out of view.
   *
   * @param {number} spot
   */
  centre(spot) {
    const { column, row, layer } = this.place(spot);
    const { left, top, columns, rows } = this.viewport;
    const [x, y, corner] = [column - left, row - top, this.corner(layer)];
    const isShown = spot >= 0 && x >= 0 && x < columns && y >= 0 && y < rows;
    return isShown ? { x: corner.x + x + 0.5, y: corner.y + y + 0.5 } : null;
  }

  /** Every spot in view. */
  *spots() {
    const { left, top, columns, rows } = this.viewport;
    for (let layer = 0; layer < this.picture.layers; layer++) {
      for (let row = top; row < top + rows; row++) {
        for (let column = left; column < left + columns; column++) {
          yield this.spot(column, row, layer);
        }
      }
    }
  }

  /**
   * The spot under a point of the drawing, or -1.
   *
   * @param {{ x: number, y: number }} point
   */
  spotAt({ x, y }) {
    const { left, top, columns, rows } = this.viewport;
    for (let layer = 0; layer < this.picture.layers; layer++) {
      const corner = this.corner(layer);
      const [column, row] = [Math.floor(x - corner.x), Math.floor(y - corner.y)];
      if (column >= 0 && column < columns && row >= 0 && row < rows) {
        return this.spot(left + column, top + row, layer);
      }
    }
    return -1;
  }

  /**
   * The spot one step away, going on into the next layer at a cube's left and right.
   *
   * @param {number} spot
   * @param {number} right
   * @param {number} down
   */
  neighbour(spot, right, down) {
    const [width, height] = [this.picture.columns.length, this.picture.rows.length];
    const { column, row, layer } = this.place(spot);
    const along = clamp(layer * width + column + right, 0, this.picture.layers * width - 1);
    return this.spot(along % width, clamp(row + down, 0, height - 1), Math.floor(along / width));
  }
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
