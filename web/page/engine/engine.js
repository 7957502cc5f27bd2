// The page's one way to the Rust code, whichever back end runs it.

import { fromEngine, t } from "../text/text.js";
import { dismiss, notify } from "../ui/notices.js";
import { connect } from "./backend.js";

/** @import { Answer, Outlooks, Question, Reply, Search, View } from "./messages" */

/**
 * Each call gives the last reply. A search's earlier ones go to `hear`.
 *
 * @typedef {object} Backend
 * @property {(question: Question) => Promise<Reply>} ask
 * @property {(search: Search, hear: (reply: Reply) => void, signal: AbortSignal) => Promise<Reply>} search
 * @property {(weights: string) => Promise<unknown>} [prepare]
 * @property {import("./library").Library} library
 */

/**
 * @template {string} Type
 * @typedef {Extract<Answer, { type: Type }>["value"]} AnswerTo
 */

const backend = connect();
export const { library } = backend;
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
    while (!signal.aborted) {
      const reply = await backend.search(request, hear, signal);
      if (signal.aborted) break;
      if (reply.kind !== "displaced") return answerIn(reply);
      await personReturns();
    }
    return null;
  } catch (error) {
    if (signal.aborted) return null;
    throw error;
  }
}

/** Tabs that took the engine back at once would take it from each other for ever. */
async function personReturns() {
  notify(t("Other tabs are using the engine. It goes on here when you come back."));
  const listening = new AbortController();
  await new Promise((resolve) => {
    for (const type of ["focus", "pointermove", "pointerdown", "keydown"])
      addEventListener(type, resolve, { signal: listening.signal });
  });
  listening.abort();
  dismiss();
}

/**
 * Fetches the weights of a game, so that it can then be played offline. It fails if they are out
 * of reach.
 *
 * @param {View} view
 */
export async function prepare({ weights }) {
  if (weights) await backend.prepare?.(weights);
}

export function stopSearch() {
  running?.abort();
}

/**
 * @param {Reply} reply
 * @returns {any} The answer, whose type the request decides.
 */
function answerIn(reply) {
  if (reply.kind === "done") return reply.body.value;
  const english = reply.kind === "error" ? reply.body : reply.kind;
  throw new EngineError(english);
}

export class EngineError extends Error {
  /** @param {string} english */
  constructor(english) {
    // The Rust code also serves the command line, whose flags are of no use here.
    const advice = /[:,] (so )?(name|give) [^:]*--[a-z].*$/;
    super(fromEngine(english.replace(advice, "").replace(/--(?=[a-z])/g, "")));
    this.needsEncoding = english.includes("--encoding");
  }
}

addEventListener("pagehide", stopSearch);
