// The page that `ainthu review --html` writes.

import { Board } from "../board/board.js";
import { html } from "../ui/dom.js";
import { ReviewBrowser, titleOf } from "./browser.js";

/** @param {import("../engine/messages").Reviewed} reviewed */
export function showReview(reviewed) {
  const board = new Board();
  const browser = new ReviewBrowser(board);
  board.withNumbers = true;
  document.title = titleOf(reviewed);
  document.body.append(
    html("header", {}, html("h1", { id: "title" }, document.title)),
    html("main", {}, board.element, html("div", { class: "stack" }, board.tools, browser.element)),
  );
  browser.open(reviewed);
}
