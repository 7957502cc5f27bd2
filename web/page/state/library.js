// Every game and study that has been on the board, in the browser's database.

/** @import { GameChoice } from "../engine/messages" */

/**
 * Each write makes a new revision, so a tab can tell that another has changed an entry.
 *
 * @typedef {{ id: string, revision: string }} Place
 */

/**
 * @typedef {object} Summary
 * @property {"game" | "study"} kind
 * @property {GameChoice} game
 * @property {string} players
 * @property {number} moves
 */

/** @typedef {Place & Summary & { name: string, time: number }} Entry */

/** That of the format. A browser refuses to open a later one, and so cannot damage it. */
const VERSION = 1;
/** The bodies are apart, so that the list can be read without them. */
const STORES = ["entries", "bodies"];

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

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

/** The latest first. */
export async function listEntries() {
  /** @type {Entry[]} */
  const all = await transact((entries) => resultOf(entries.getAll()));
  return all.sort((one, other) => other.time - one.time);
}

/**
 * @param {string} id
 * @returns {Promise<{ place: Place, body: any }>}
 */
export async function readEntry(id) {
  const [entry, text] = await transact((entries, bodies) =>
    Promise.all([resultOf(entries.get(id)), resultOf(bodies.get(id))]),
  );
  if (!entry) throw new Error("that is no longer in the library");
  return { place: { id, revision: entry.revision }, body: JSON.parse(text) };
}

/**
 * Replaces the entry at `place`. If there is none, or another tab has changed it, this is a new one.
 *
 * @param {Place | null} place
 * @param {Summary} summary
 * @param {unknown} body
 * @returns {Promise<Place>}
 */
export function writeEntry(place, summary, body) {
  const text = JSON.stringify(body);
  return transact(async (entries, bodies) => {
    /** @type {Entry | undefined} */
    const old = place ? await resultOf(entries.get(place.id)) : undefined;
    const id = old && old.revision === place?.revision ? old.id : newName();
    const next = { id, revision: newName() };
    entries.put({ ...summary, ...next, name: old?.name ?? "", time: Date.now() }, id);
    bodies.put(text, id);
    return next;
  });
}

/**
 * @param {string} id
 * @param {string} name
 */
export function renameEntry(id, name) {
  return transact(async (entries) => {
    const entry = await resultOf(entries.get(id));
    if (entry) entries.put({ ...entry, name }, id);
  });
}

/** @param {string} id */
export function deleteEntry(id) {
  return transact(async (entries, bodies) => {
    entries.delete(id);
    bodies.delete(id);
  });
}
