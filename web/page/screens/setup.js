// The dialog that sets up a game, or a board to analyse on.

import { NO_FLAGS } from "../state/match.js";
import { dialog, field, select, toggle } from "../ui/controls.js";
import { capitalised, fill, html } from "../ui/dom.js";
import { causeOf } from "../ui/notices.js";

/** @import { Catalogue, OpeningRule, Rule, Variant } from "../engine/messages" */
/** @import { GameSetup } from "../state/match.js" */

/** @type {[least: number, name: string][]} */
const LEVELS = [
  [100, "full strength"],
  [80, "master"],
  [60, "strong"],
  [40, "club player"],
  [20, "casual"],
  [0, "beginner"],
];
/** @type {[number, string][]} */
const TIMES = [
  [300, "0.3 s"],
  [1000, "1 s"],
  [3000, "3 s"],
  [10_000, "10 s"],
  [60_000, "1 min"],
];

/** @param {number} level */
export function levelInWords(level) {
  return `Level ${level}, ${LEVELS.find(([least]) => level >= least)?.[1]}`;
}

/**
 * @param {number} level
 * @param {(level: number) => unknown} onChange
 */
export function levelSlider(level, onChange) {
  const words = html("span", {}, levelInWords(level));
  const slider = html("input", {
    type: "range",
    min: 0,
    max: 100,
    step: 5,
    value: level,
    "aria-label": "Level",
    input: () => fill(words, levelInWords(slider.valueAsNumber)),
    change: () => onChange(slider.valueAsNumber),
  });
  return html("label", { class: "field wide" }, words, slider);
}

/**
 * @param {object} options
 * @param {string} options.title
 * @param {Catalogue} options.catalogue
 * @param {GameSetup} options.terms
 * @param {boolean} options.hasPlayers
 * @param {HTMLElement} [options.extra]
 * @param {(terms: GameSetup) => Promise<unknown>} options.accept If it fails, the dialog stays and says why.
 */
export function askSetup({ title, catalogue, terms: old, hasPlayers, extra, accept }) {
  const terms = structuredClone(old);
  const fields = html("div", { class: "fields" });
  const trouble = html("p", { class: "bad-news", role: "alert" });

  function draw() {
    const { game } = terms;
    const isAllowed = (/** @type {Catalogue["openings"][0]} */ it) =>
      game.rule === "renju" || (game.rule && !it.is_for_renju);
    const openings = catalogue.openings.filter(isAllowed);
    if (!openings.some((it) => it.rule === terms.opening)) terms.opening = null;
    fill(
      fields,
      ...gameFields(catalogue, terms, draw),
      ...(hasPlayers ? playerFields(openings, terms, draw) : []),
    );
  }

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    try {
      await accept(terms);
      element.close();
    } catch (error) {
      fill(trouble, causeOf(error).replaceAll("--", ""));
    }
  }

  draw();
  const start = html("button", { class: "primary" }, "Start");
  const element = dialog(
    title,
    html("form", { class: "stack", submit }, fields, extra, trouble, start),
  );
}

/**
 * @param {Catalogue} catalogue
 * @param {GameSetup} terms
 * @param {() => void} draw
 */
function gameFields({ games, rules }, terms, draw) {
  const { game } = terms;
  const entry = games.find((it) => it.name === game.name) ?? games[0];
  const takes = (/** @type {keyof Variant} */ flag) => entry.flags.includes(flag);
  /** @param {string} name */
  const chooseGame = (name) => {
    const isGomoku = name === "gomoku";
    terms.game = {
      name,
      rule: isGomoku ? "freestyle" : null,
      flags: { ...NO_FLAGS, size: isGomoku ? "15" : null },
    };
    draw();
  };
  /** @param {string} rule */
  const chooseRule = (rule) => {
    game.rule = /** @type {Rule} */ (rule);
    draw();
  };
  /** @type {(flag: "row" | "stones", label: string) => HTMLElement | false} */
  const count = (flag, label) => {
    const input = ({ target } = { target: { value: "" } }) =>
      Object.assign(game.flags, { [flag]: target.value ? Number(target.value) : null });
    const attributes = { type: "number", min: 1, max: 100, placeholder: "as usual", input };
    return takes(flag) && field(label, html("input", { ...attributes, value: game.flags[flag] }));
  };
  /** @type {(flag: "wrap" | "misere", label: string) => HTMLElement | false} */
  const tick = (flag, label) =>
    takes(flag) &&
    toggle(label, game.flags[flag], (isOn) => Object.assign(game.flags, { [flag]: isOn }));
  const size = html("input", {
    value: game.flags.size,
    placeholder: { gomoku: "15, or 20x15", cube: "3, 4 or 5" }[game.name] ?? "4, or 5x4",
    input: () =>
      Object.assign(game.flags, { size: size.value.replace("×", "x").replaceAll(" ", "") || null }),
  });
  return [
    field(
      "Game",
      select(
        games.map((it) => [it.name, it.title]),
        game.name,
        chooseGame,
      ),
    ),
    game.rule &&
      field(
        "Rule",
        select(
          rules.map(({ rule }) => [rule, capitalised(rule)]),
          game.rule,
          chooseRule,
        ),
      ),
    html(
      "p",
      { class: "quiet wide" },
      (rules.find((it) => it.rule === game.rule) ?? entry).summary,
    ),
    takes("size") && field("Size", size),
    count("row", "In a row"),
    count("stones", "Stones each"),
    tick("wrap", "Join the left and right edges"),
    tick("misere", "Reverse: a line loses"),
  ];
}

/**
 * @param {Catalogue["openings"]} openings
 * @param {GameSetup} terms
 * @param {() => void} draw
 */
function playerFields(openings, terms, draw) {
  /** @param {Partial<GameSetup>} changes */
  const set = (changes) => Object.assign(terms, changes);
  /** @type {[string, string][]} */
  const seats = [
    ["black", "I go first"],
    ["white", "I go second"],
    ["both", "Two people"],
  ];
  /** @param {string} seat */
  const chooseSeat = (seat) => {
    set({ seat: /** @type {GameSetup["seat"]} */ (seat) });
    draw();
  };
  /** @type {[string, string][]} */
  const named = openings.map((it) => [it.rule, it.title]);
  const chooseOpening = (/** @type {string} */ rule) =>
    set({ opening: /** @type {OpeningRule} */ (rule) || null });
  const hasEngine = terms.seat !== "both";
  return [
    named.length > 0 &&
      field("Opening rule", select([["", "None"], ...named], terms.opening ?? "", chooseOpening)),
    field("Players", select(seats, terms.seat, chooseSeat)),
    hasEngine &&
      field(
        "Longest think",
        select(TIMES, terms.millis, (it) => set({ millis: Number(it) })),
      ),
    hasEngine && levelSlider(terms.level, (level) => set({ level })),
  ];
}
