// The back end of `ainthu web`: the native engine, over HTTP.

import { fromEngine, t } from "../text/text.js";

/** @import { Backend } from "./engine.js" */
/** @import { Reply } from "./messages" */

const GONE = t("the engine does not answer: is `ainthu web` still running? Your game is kept");
const SECRET_KEY = "ainthu.secret";

/** @returns {Backend} */
export function connect() {
  const tab = crypto.randomUUID();
  const secret = keepSecret();
  /** @param {object} errand */
  const run = async (errand) => (await send(`library?${secret()}`, errand)).json().catch(gone);
  return {
    library: {
      list: () => run({ type: "list" }),
      read: (id) => run({ type: "read", id }),
      write: (place, summary, text) => run({ type: "write", place, summary, text }),
      rename: (id, name) => run({ type: "rename", id, name }),
      delete: (id) => run({ type: "delete", id }),
    },
    ask: (question) => post(`ask?${secret()}`, question),
    search: (search, hear, signal) => post(`search?${secret()}&tab=${tab}`, search, hear, signal),
  };
}

/**
 * The address's secret is kept for other tabs, and for links, which have none.
 *
 * @returns {() => string} The latest.
 */
function keepSecret() {
  const own = location.search.startsWith("?secret=") ? location.search.slice(1) : "";
  try {
    if (own) localStorage.setItem(SECRET_KEY, own);
    history.replaceState(null, "", location.pathname + location.hash);
    return () => localStorage.getItem(SECRET_KEY) ?? own;
  } catch {
    // Storage is switched off or full, so it stays in the address.
    return () => own;
  }
}

/** @returns {never} */
function gone() {
  throw new Error(GONE);
}

/**
 * @param {string} route
 * @param {object} request
 * @param {AbortSignal} [signal]
 */
async function send(route, request, signal) {
  const headers = { "content-type": "application/json" };
  // A browser hands over a large blob far sooner than a large string.
  const body = new Blob([JSON.stringify(request)]);
  const response = await fetch(route, { method: "POST", headers, body, signal }).catch(gone);
  if (!response.ok) throw new Error(fromEngine(await response.text()));
  return response;
}

/**
 * @param {string} route
 * @param {object} request
 * @param {(reply: Reply) => void} [hear]
 * @param {AbortSignal} [signal]
 */
async function post(route, request, hear, signal) {
  const body = (await send(route, request, signal)).body ?? gone();
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  /** @type {Reply | undefined} */
  let last;
  for (let rest = ""; ; ) {
    const { value } = await reader.read().catch(gone);
    if (value === undefined) break;
    const lines = value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) {
      last = /** @type {Reply} */ (JSON.parse(line));
      hear?.(last);
    }
  }
  return last && last.kind !== "outlooks" && last.kind !== "progress" ? last : gone();
}
