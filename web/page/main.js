// Puts the screens together, and goes from one to another.

import { ask, stopSearch } from "./engine/engine.js";
import { AnalyseScreen } from "./screens/analyse.js";
import { GamesScreen } from "./screens/games.js";
import { offerLibrary } from "./screens/library.js";
import { Opener } from "./screens/open.js";
import { PlayScreen } from "./screens/play.js";
import { applySettings, offerSettings } from "./screens/preferences.js";
import { PrepareScreen } from "./screens/prepare/prepare.js";
import { ReviewScreen } from "./screens/review.js";
import { offerToSave } from "./screens/save.js";
import { board, dueLine, inTurn, statusLine } from "./screens/stage.js";
import { newMatch } from "./state/match.js";
import { keep, recall } from "./state/storage.js";
import { t } from "./text/text.js";
import { button, fill, html } from "./ui/dom.js";
import { causeOf, dismiss, notices } from "./ui/notices.js";

/** @import { Catalogue } from "./engine/messages" */
/** @import { Entry } from "./engine/library" */
/** @import { Navigation } from "./screens/stage.js" */

const header = /** @type {HTMLElement} */ (document.querySelector("header"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @param {Catalogue} catalogue */
function start(catalogue) {
  /** @type {Navigation} */
  const navigation = {
    async play(game, path, seat, level) {
      const old = screens.Play.terms;
      const terms = {
        ...old,
        game,
        opening: null,
        seat: seat ?? old.seat,
        level: level ?? old.level,
      };
      await through("Play", () => screens.Play.begin(newMatch(terms, path)));
    },
    analyse: (study, address) => through("Analyse", () => screens.Analyse.open(study, address)),
    defend: (study, proof) =>
      through("Analyse", () =>
        screens.Analyse.open(study).then(() => screens.Analyse.prove(proof)),
      ),
    review: (study, position) => through("Review", () => screens.Review.begin(study, position)),
  };
  const [play, analyse] = [
    new PlayScreen(catalogue, navigation),
    new AnalyseScreen(catalogue, navigation),
  ];
  const screens = {
    Play: play,
    Analyse: analyse,
    Review: new ReviewScreen(navigation, [
      [t("Review my game"), play],
      [t("Review the analysis"), analyse],
    ]),
    Prepare: new PrepareScreen(catalogue, navigation, analyse),
    Games: new GamesScreen(catalogue, navigation),
  };
  /** @typedef {keyof typeof screens} Name */
  const names = /** @type {Name[]} */ (Object.keys(screens));
  /** @type {Name} */
  let current = names.find((name) => name === recall("screen")) ?? "Play";

  const tabs = names.map((name) => button(t(name), () => inTurn(() => through(name))));
  function save() {
    const shown = screens[current].shown();
    if (!shown) throw new Error(t("there is no game here to save"));
    return offerToSave(shown);
  }
  /** @param {Entry} entry */
  const open = ({ kind, id }) =>
    kind === "game"
      ? through("Play", () => play.reopen(id))
      : through("Analyse", () => analyse.reopen(id));

  /**
   * Shows a screen, and has it do something in place of what it last did.
   *
   * @param {Name} name
   * @param {() => Promise<unknown>} [action]
   */
  async function through(name, action) {
    stopSearch();
    if (name !== current) dismiss();
    current = name;
    keep("screen", name);
    tabs.forEach((tab, at) => {
      tab.setAttribute("aria-current", names[at] === name ? "page" : "false");
    });
    const { element } = screens[name];
    if (name === "Games") fill(main, notices, element);
    else if (!element.isConnected)
      fill(
        main,
        board.element,
        html("div", { class: "stack" }, statusLine, notices, dueLine, element),
      );
    scrollTo(0, 0);
    try {
      await (action ? action() : screens[name].enter());
    } catch (error) {
      if (action) await screens[name].enter();
      throw error;
    }
  }

  const opener = new Opener(navigation);

  /** Opens what the address holds, once: a reload then keeps whatever has been done with it. */
  async function followAddress() {
    const { href, hash, pathname, search } = location;
    history.replaceState(null, "", pathname + search);
    if (hash.startsWith("#ainthu=")) await opener.open(href);
    const given = hash === "#given" && (await ask({ type: "given" }));
    if (given) await navigation.analyse(given);
  }

  const restart = () => inTurn(() => screens[current].enter());
  header.append(
    html("nav", { "aria-label": t("Screens") }, ...tabs),
    html(
      "div",
      { class: "row" },
      button(t("Open"), () => opener.offer()),
      button(t("Save"), () => inTurn(save)),
      button(t("Library"), () => inTurn(() => offerLibrary(catalogue, { open, save }))),
      button(t("Settings"), () => offerSettings(catalogue, restart)),
    ),
  );
  // The game is looked at even if it is not shown, since the review offers it.
  if (current !== "Play") inTurn(() => play.enter());
  inTurn(() => through(current));
  inTurn(followAddress);
  addEventListener("hashchange", () => inTurn(followAddress));
  addEventListener("pageshow", (event) => event.persisted && restart());
}

document.title = t("Ainthu: five in a row");
fill(main, html("p", { class: "loading" }, t("Setting up the board…")));
applySettings();
ask({ type: "catalogue" }).then(start, (error) =>
  fill(
    main,
    html(
      "p",
      { class: "loading", role: "alert" },
      t("The engine cannot be started."),
      " ",
      causeOf(error),
    ),
  ),
);
