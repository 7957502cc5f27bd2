// The dialog that sets up a game, or a board to analyse on.

import { NO_FLAGS } from "../state/match.js";
import { duration, fromEngine, t } from "../text/text.js";
import { dialog, field, select, toggle, troubleLine } from "../ui/controls.js";
import { capitalised, fill, html } from "../ui/dom.js";
import { OPENING_SENTENCES } from "./opening.js";

/** @import { Catalogue, OpeningRule, Rule, Variant } from "../engine/messages" */
/** @import { GameSetup } from "../state/match.js" */

/** @type {[least: number, name: string][]} */
const LEVELS = [
  [100, t("full strength")],
  [80, t("master")],
  [60, t("strong")],
  [40, t("club player")],
  [20, t("casual")],
  [0, t("beginner")],
];
const TIMES = [300, 1000, 3000, 10_000, 60_000];

/** @param {number} level */
export function levelInWords(level) {
  return t("Level {level}, {name}", {
    level,
    name: LEVELS.find(([least]) => level >= least)?.[1] ?? "",
  });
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
    "aria-label": t("Level"),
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
  const trouble = troubleLine();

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
      trouble.show(error);
    }
  }

  draw();
  const start = html("button", { class: "primary" }, t("Start"));
  const element = dialog(
    title,
    html("form", { class: "stack", submit }, fields, extra, trouble.element, start),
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
    const attributes = { type: "number", min: 1, max: 100, placeholder: t("as usual"), input };
    return takes(flag) && field(label, html("input", { ...attributes, value: game.flags[flag] }));
  };
  /** @type {(flag: "wrap" | "misere", label: string) => HTMLElement | false} */
  const tick = (flag, label) =>
    takes(flag) &&
    toggle(label, game.flags[flag], (isOn) => Object.assign(game.flags, { [flag]: isOn }));
  const size = html("input", {
    value: game.flags.size,
    placeholder: { gomoku: t("15, or 20x15"), cube: t("3, 4 or 5") }[game.name] ?? t("4, or 5x4"),
    input: () =>
      Object.assign(game.flags, { size: size.value.replace("×", "x").replaceAll(" ", "") || null }),
  });
  return [
    field(
      t("Game"),
      select(
        games.map((it) => [it.name, fromEngine(it.title)]),
        game.name,
        chooseGame,
      ),
    ),
    game.rule &&
      field(
        t("Rule"),
        select(
          rules.map(({ rule }) => [rule, capitalised(fromEngine(rule))]),
          game.rule,
          chooseRule,
        ),
      ),
    html(
      "p",
      { class: "quiet wide" },
      fromEngine((rules.find((it) => it.rule === game.rule) ?? entry).summary),
    ),
    takes("size") && field(t("Size"), size),
    count("row", t("In a row")),
    count("stones", t("Stones each")),
    tick("wrap", t("Join the left and right edges")),
    tick("misere", t("Reverse: a line loses")),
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
    ["black", t("I go first")],
    ["white", t("I go second")],
    ["both", t("Two people")],
  ];
  /** @param {string} seat */
  const chooseSeat = (seat) => {
    set({ seat: /** @type {GameSetup["seat"]} */ (seat) });
    draw();
  };
  /** @type {[string, string][]} */
  const named = openings.map((it) => [it.rule, fromEngine(it.title)]);
  const chooseOpening = (/** @type {string} */ rule) => {
    set({ opening: /** @type {OpeningRule} */ (rule) || null });
    draw();
  };
  const hasEngine = terms.seat !== "both";
  return [
    named.length > 0 &&
      field(
        t("Opening rule"),
        select([["", t("None")], ...named], terms.opening ?? "", chooseOpening),
      ),
    terms.opening && html("p", { class: "quiet wide" }, OPENING_SENTENCES[terms.opening]),
    field(t("Players"), select(seats, terms.seat, chooseSeat)),
    hasEngine &&
      field(
        t("Longest think"),
        select(
          TIMES.map((it) => [it, duration(it)]),
          terms.millis,
          (it) => set({ millis: Number(it) }),
        ),
      ),
    hasEngine && levelSlider(terms.level, (level) => set({ level })),
  ];
}
