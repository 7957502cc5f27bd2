// The static page's library, in the browser's database.

import { fromEngine } from "../text/text.js";

/** @import { Entry, Library } from "./library" */

/** That of the format. A browser refuses to open a later one, and so cannot damage it. */
const VERSION = 1;
/** The bodies are apart, so that the list can be read without them. */
const STORES = ["entries", "bodies"];

/** @type {Promise<IDBDatabase> | undefined} */
let opened;
let hasAskedToPersist = false;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function open() {
  const request = indexedDB.open("ainthu", VERSION);
  request.onupgradeneeded = () => {
    for (const name of STORES) request.result.createObjectStore(name);
  };
  return resultOf(request);
}

/**
 * Does some work whole or not at all.
 *
 * @template T
 * @param {(entries: IDBObjectStore, bodies: IDBObjectStore) => Promise<T>} work
 */
async function transact(work) {
  opened ??= open();
  const transaction = (await opened).transaction(STORES, "readwrite");
  const done = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [entries, bodies] = STORES.map((name) => transaction.objectStore(name));
  return (await Promise.all([work(entries, bodies), done]))[0];
}

/** `crypto.randomUUID` is missing from pages that are served without HTTPS. */
function newName() {
  return crypto.getRandomValues(new BigUint64Array(2)).join("-");
}

/** @type {Library} */
export const database = {
  list: () => transact((entries) => resultOf(entries.getAll())),

  async read(id) {
    const [entry, text] = await transact((entries, bodies) =>
      Promise.all([resultOf(entries.get(id)), resultOf(bodies.get(id))]),
    );
    if (!entry) throw new Error(fromEngine("that is no longer in the library"));
    return { place: { id, revision: entry.revision }, text };
  },

  write(place, summary, text) {
    // Firefox asks the person, who should be asked only once.
    if (!hasAskedToPersist) navigator.storage?.persist?.();
    hasAskedToPersist = true;
    return transact(async (entries, bodies) => {
      /** @type {Entry | undefined} */
      const old = place ? await resultOf(entries.get(place.id)) : undefined;
      const id = old && old.revision === place?.revision ? old.id : newName();
      const next = { id, revision: newName() };
      entries.put({ ...summary, ...next, name: old?.name ?? "", time: Date.now() }, id);
      bodies.put(text, id);
      return next;
    });
  },

  rename: (id, name) =>
    transact(async (entries) => {
      const entry = await resultOf(entries.get(id));
      if (entry) entries.put({ ...entry, name }, id);
    }),

  delete: (id) =>
    transact(async (entries, bodies) => {
      entries.delete(id);
      bodies.delete(id);
    }),
};
