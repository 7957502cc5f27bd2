import assert from "node:assert/strict";
import { ainthu, onBothBackEnds } from "./harness.js";

const HOSTILE = "<img src=x onerror=alert(1)>";

onBothBackEnds((test, pageTest) => {
  test("a record comes in, and goes out as SGF, RenLib, a picture and a link", async (person) => {
    await person.brings(
      `(;RU[renju]PB[${HOSTILE}];B[hh](;W[ig]C[${HOSTILE}]LB[aa:<b>])(;W[hg]))`,
      "a.sgf",
    );
    await person.sees("#names", HOSTILE);
    await person.sees("#board .label", "<b>");
    assert.deepEqual(await person.cells(".stone"), ["h8", "i9"]);
    await person.counts("main img", 0);

    await person.press("Save");
    assert.equal(ainthu("records", (await person.saves("SGF")).path).lines, 2);
    const library = await person.saves("RenLib");
    await person.sees("#saved", "no place for the players' names");
    const { bytes } = await person.saves("Picture");
    assert.equal(bytes.subarray(1, 4).toString(), "PNG");
    assert.ok(bytes.length > 30_000);
    const link = await person.page.getByLabel("A link to this position").inputValue();
    const { rule, moves } = ainthu("show", link);
    assert.deepEqual({ rule, moves }, { rule: "renju", moves: ["h8", "i9"] });
    await person.press("Close");

    await person.brings("https://www.gomocalc.com/#/a1b2c3");
    await person.counts("#board .stone", 3);
    await person.press("Open");
    await person.page.getByLabel("A file").setInputFiles(library.path);
    await person.sees("#variations", "or h9");
    assert.equal(await person.page.locator("#comment").inputValue(), HOSTILE);

    await person.page.goto("about:blank");
    await person.page.goto(link.replace("i9", "i9,j7"));
    await person.counts("#board .stone", 3);
    await person.sees("main", "Renju 15×15");
  });

  test("a bad file gets its cause, and the game stays", async (person) => {
    await person.newGame({ Players: "Two people" });
    await person.places("h8 i9");
    for (const [text, cause] of [
      ["not a game at all", "Cannot open bad.sgf: unknown format"],
      ["(;B[hh];W[hh])", "h8 is already taken"],
      ["", "it is empty"],
    ]) {
      await person.brings(text, "bad.sgf");
      await person.sees("#notice", cause);
    }
    await person.sees("[aria-current=page]", "Play");
    assert.deepEqual(await person.cells(".stone"), ["h8", "i9"]);
  });

  pageTest(
    "a file of several games asks which, and earlier work can be brought back",
    async (person) => {
      await person.press("Analyse");
      await person.page.getByLabel("Engine").uncheck();
      await person.places("a1");
      await person.brings("(;PB[Ann]PW[Bo];B[hh])(;PB[Cy]PW[Di];B[hh];W[ii];B[jj])", "club.sgf");
      await person.page.getByLabel("A player's name").fill("di");
      await person.page.keyboard.press("Enter");
      await person.counts(".listed button", 1);
      await person.press(/Cy – Di/);
      await person.counts("#board .stone", 3);
      await person.press("Library");
      await person.page.locator(".entry").nth(1).getByRole("button", { name: "Open" }).click();
      await person.counts("#board .stone", 1);
    },
  );

  test("what version 1 of the page kept opens whole", async (person) => {
    const game = { name: "gomoku", rule: "caro", flags: { size: "9" } };
    const kept = {
      screen: "Play",
      settings: { theme: "dark", withNumbers: true, isAnalysing: false },
      game: {
        terms: { game, opening: "swap2", seat: "both", level: 30, millis: 1000 },
        start: [],
        done: ["e5", "e6", "f7"].map((played) => ({ played, seat: "black" })),
        undone: [{ played: "swap", seat: "white" }],
        resigned: null,
        seed: 1,
      },
      study: {
        isEdited: true,
        study: {
          game,
          details: { names: ["", ""], date: "", event: "", result: "", opening_rule: "" },
          nodes: [
            { parent: 0, setup: [["a1", "black"]], turn: "white" },
            { parent: 0, played: "b2", colour: "white" },
            { parent: 0, played: "c3", colour: "white", comment: "kept" },
          ],
        },
      },
      place: [1],
    };
    await person.page.evaluate((all) => {
      sessionStorage.clear();
      for (const [key, it] of Object.entries(all))
        localStorage.setItem(`ainthu.1.${key}`, JSON.stringify(it));
    }, kept);
    await person.page.reload();
    await person.sees("#board [data-name=f7] .number", "3");
    await person.press("Redo");
    await person.sees("#status", "White to move");
    await person.press("Analyse");
    await person.sees("#variations", "or b2");
    assert.deepEqual(await person.cells(".stone"), ["a1", "c3"]);
    assert.equal(await person.page.locator("#comment").inputValue(), "kept");
    await person.press("Library");
    await person.counts(".entry", 2);
    await person.sees(".entry", "Caro 9×9 study");
  });
});
