// The back end of the static page: the engine as WebAssembly, in two workers. One searches, and the
// other answers questions meanwhile.

import { t } from "../text/text.js";
import { database } from "./database.js";

/** @import { Backend } from "./engine.js" */
/** @import { Order, Reply } from "./orders" */

/** @returns {Backend} */
export function connect() {
  const offline = keepOffline();
  const module = offline
    .then(() => download("engine/ainthu.pack"))
    .then((packed) => new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")))
    .then((stream) => new Response(stream).arrayBuffer())
    .then((bytes) => WebAssembly.compile(bytes));
  const [clerk, thinker] = [new Runner(module), new Runner(module)];
  /** @type {Map<string, Promise<ArrayBuffer>>} */
  const fetched = new Map();

  /** @param {string} name */
  function weights(name) {
    const bytes = fetched.get(name) ?? download(`weights/${name}`);
    fetched.set(name, bytes);
    bytes.catch(() => fetched.delete(name));
    return bytes;
  }

  return {
    ask: (question) => clerk.run({ ask: JSON.stringify(question) }),
    prepare: weights,
    library: database,

    async search(search, hear, signal) {
      // A busy worker hears no message, and shared memory needs special headers. But it can ask
      // whether a blob's address is still good.
      const token = URL.createObjectURL(new Blob());
      const revoke = () => URL.revokeObjectURL(token);
      signal.addEventListener("abort", revoke);
      const order = { search: JSON.stringify(search), token };
      try {
        let reply = await thinker.run(order, hear);
        while (reply.kind === "needs") {
          reply = await thinker.run({ ...order, weights: await weights(reply.body) }, hear);
        }
        return reply;
      } finally {
        revoke();
      }
    },
  };
}

/** So long, at most, the first visit waits for the service worker. */
const INSTALL_MILLIS = 20_000;

/** Waits until what is fetched is also kept, so that nothing has to be fetched twice. */
async function keepOffline() {
  const workers = navigator.serviceWorker;
  if (!workers) return;
  const registered = workers.register("offline.js").catch(() => null);
  if (workers.controller) return;
  const installing = (await registered)?.installing;
  await new Promise((resolve) => {
    if (!installing) resolve(null);
    installing?.addEventListener(
      "statechange",
      () => installing.state === "redundant" && resolve(null),
    );
    workers.addEventListener("controllerchange", resolve);
    setTimeout(resolve, INSTALL_MILLIS);
  });
}

/** @param {string} path */
async function download(path) {
  const response = await fetch(path).catch(() => null);
  if (!response?.ok)
    throw new Error(t("the engine needs the network once for each rule, and cannot reach it now"));
  return response.arrayBuffer();
}

/** A worker that takes orders one after another, and is replaced if it fails. */
class Runner {
  #module;
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /** @param {Promise<WebAssembly.Module>} module */
  constructor(module) {
    this.#module = module;
  }

  /**
   * @param {Order} order
   * @param {(reply: Reply) => void} [hear]
   */
  run(order, hear) {
    const reply = this.#last.then(() => this.#carryOut(order, hear));
    this.#last = reply.catch(() => {});
    return reply;
  }

  /**
   * @param {Order} order
   * @param {(reply: Reply) => void} [hear]
   * @returns {Promise<Reply>}
   */
  async #carryOut(order, hear) {
    const module = await this.#module;
    this.#worker ??= new Worker("engine/worker.js", { type: "module" });
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => {
        /** @type {Reply} */
        const reply = JSON.parse(data);
        if (reply.kind === "outlooks" || reply.kind === "progress") hear?.(reply);
        else resolve(reply);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        console.error(event.message);
        worker.terminate();
        this.#worker = null;
        reject(new Error(t("the engine has failed, and will be started again")));
      };
      worker.postMessage({ ...order, module });
    });
  }
}
