// Where a back end keeps the games and studies.

import type { GameChoice } from "./messages";

/** Each write makes a new revision, so a tab can tell that another has changed an entry. */
export type Place = { id: string; revision: string };

export type Summary = { kind: "game" | "study"; game: GameChoice; players: string; moves: number };

export type Entry = Place & Summary & { name: string; time: number };

export type Library = {
  list(): Promise<Entry[]>;
  read(id: string): Promise<{ place: Place; text: string }>;
  /** Replaces the entry at `place`. If there is none, or another tab has changed it, this is new. */
  write(place: Place | null, summary: Summary, text: string): Promise<Place>;
  rename(id: string, name: string): Promise<unknown>;
  delete(id: string): Promise<unknown>;
};
