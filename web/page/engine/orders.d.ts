export type { Reply } from "./messages";

/** What the page posts to a worker. Requests and replies travel as JSON. */
export type Order =
  | { ask: string }
  /** The search goes on for as long as `token` is the address of a blob. */
  | { search: string; token: string; weights?: ArrayBuffer };
