// The page's one way to the Rust code, whichever back end runs it.

import { connect } from "./backend.js";

/** @import { Answer, Outlooks, Question, Reply, Search, View } from "./messages" */

/**
 * Each call gives the last reply. A search's earlier ones go to `hear`.
 *
 * @typedef {object} Backend
 * @property {(question: Question) => Promise<Reply>} ask
 * @property {(search: Search, hear: (reply: Reply) => void, signal: AbortSignal) => Promise<Reply>} search
 * @property {(weights: string) => unknown} [prepare]
 */

/**
 * @template {string} Type
 * @typedef {Extract<Answer, { type: Type }>["value"]} AnswerTo
 */

const backend = connect();
/** @type {AbortController | null} */
let running = null;

/**
 * @template {Question["type"]} Type
 * @param {Question & { type: Type }} question
 * @returns {Promise<AnswerTo<Type>>}
 */
export async function ask(question) {
  return answerIn(await backend.ask(question));
}

/**
 * Starts a search, and ends the one before it. One that is ended gives null, and tells no more.
 *
 * @template {Search["type"]} Type
 * @param {Search & { type: Type }} request
 * @param {{ onOutlooks?: (outlooks: Outlooks) => void, onProgress?: (share: number) => void }} listeners
 * @returns {Promise<AnswerTo<Type> | null>}
 */
export async function search(request, { onOutlooks, onProgress } = {}) {
  stopSearch();
  running = new AbortController();
  const { signal } = running;
  /** @param {Reply} reply */
  const hear = (reply) => {
    if (signal.aborted) return;
    if (reply.kind === "outlooks") onOutlooks?.(reply.body);
    if (reply.kind === "progress") onProgress?.(reply.body);
  };
  try {
    const reply = await backend.search(request, hear, signal);
    return signal.aborted ? null : answerIn(reply);
  } catch (error) {
    if (signal.aborted) return null;
    throw error;
  }
}

/**
 * Fetches the weights of a game that is on the board, so that it can then be played offline.
 *
 * @param {View} view
 */
export function prepare({ weights }) {
  if (weights) backend.prepare?.(weights);
}

export function stopSearch() {
  running?.abort();
}

/**
 * @param {Reply} reply
 * @returns {any} The answer, whose type the request decides.
 */
function answerIn(reply) {
  if (reply.kind !== "done") throw new Error(String(reply.body));
  return reply.body.value;
}

addEventListener("pagehide", stopSearch);
