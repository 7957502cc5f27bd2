// Runs the WebAssembly engine for the page.

import { ask, give_weights, initSync, search } from "./ainthu.js";

/** @import { Order } from "./orders" */

/** Asking whether to stop takes up to a millisecond, so it is done only this often. */
const POLL_MILLIS = 40;

let token = "";
let nextPoll = 0;

function isStopped() {
  if (Date.now() < nextPoll) return false;
  try {
    const request = new XMLHttpRequest();
    request.open("GET", token, false);
    request.send();
  } catch {
    return true;
  }
  nextPoll = Date.now() + POLL_MILLIS;
  return false;
}

Object.assign(globalThis, {
  host: { report: (/** @type {string} */ reply) => postMessage(reply), is_stopped: isStopped },
});

/** @param {MessageEvent<Order & { module: WebAssembly.Module }>} event */
globalThis.onmessage = ({ data: order }) => {
  initSync({ module: order.module });
  if ("ask" in order) return postMessage(ask(order.ask));
  if (order.weights) give_weights(new Uint8Array(order.weights));
  [token, nextPoll] = [order.token, 0];
  postMessage(isStopped() ? '{"kind":"error","body":"interrupted"}' : search(order.search));
};
