// The board, as it is on the page, as a picture to keep.

import { svg } from "../ui/dom.js";

const PIXELS = 1200;

/**
 * @param {SVGSVGElement} drawing
 * @returns {Promise<Blob>} A PNG.
 */
export async function snapshot(drawing) {
  const { width, height } = drawing.viewBox.baseVal;
  const scale = PIXELS / Math.max(width, height);
  const canvas = new OffscreenCanvas(Math.round(width * scale), Math.round(height * scale));
  const copy = /** @type {SVGSVGElement} */ (drawing.cloneNode(true));
  const sheet = [...document.styleSheets].find((it) => it.href?.endsWith("board.css"));
  copy.prepend(svg("style", {}, ...[...(sheet?.cssRules ?? [])].map((rule) => rule.cssText)));
  copy.setAttribute("width", String(canvas.width));
  copy.setAttribute("height", String(canvas.height));

  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return canvas.convertToBlob();
}
