import assert from "node:assert/strict";
import { onBothBackEnds, PHONE } from "./harness.js";

onBothBackEnds((test, pageTest) => {
  test("a game starts in one click, and has hint, undo, redo, resign and reload", async (person) => {
    await person.point("h8");
    await person.counts("#board .stone", 2);
    const stones = await person.cells(".stone");
    assert.deepEqual(await person.cells(".stone.black"), ["h8"]);
    await person.sees("#spoken", /You: h8.*Ainthu: [a-o]\d+\. Your move/);
    await person.press("Hint");
    await person.counts("#board .hint", 1);
    await person.press("Undo");
    await person.counts("#board .stone", 0);
    await person.page.reload();
    await person.press("Redo");
    await person.counts("#board .stone", 2);
    assert.deepEqual(await person.cells(".stone"), stones);
    await person.press("Resign");
    await person.sees("#status", "You have resigned");
    await person.press("Review this game");
    await person.counts("#moves button", 2);
  });

  pageTest(
    "two people play renju, with fouls marked and refused, to a winning line",
    async (person) => {
      await person.newGame({ Rule: "Renju", Players: "Two people" });
      await person.places("h8 a1 i8 a3 j9 a5 j10 a7");
      assert.deepEqual(await person.cells(".foul"), ["j8"]);
      await person.point("j8");
      await person.sees(
        "#notice",
        "j8 is a foul: black may make no double three (h8-i8-j8, j8-j9-j10)",
      );
      await person.counts("#board .foul-line", 2);
      await person.places("g8 a2 f8 a4");
      await person.counts("#notice *, #board .foul-line", 0);
      await person.sees("#status", "White wins: white has five");
      assert.deepEqual(await person.cells(".winning"), ["a1", "a2", "a3", "a4", "a5"]);
      const [low, high] = [await person.place("a1"), await person.place("a15")];
      assert.ok(low.y > high.y);
    },
  );

  test("the engine takes its seat under an opening rule", async (person) => {
    await person.newGame({
      Rule: "Renju",
      "Opening rule": "Soosorv-8",
      Players: "I go second",
      "Longest think": "0.3 s",
    });
    await person.counts("#board .stone", 3);
    await person.sees("#opening", /Ainthu: placed black h8; placed white .*You take black/);
    await person.press("Swap colours");
    await person.counts("#board .stone", 4);
    await person.sees("#status", "Offer fifth move 1");
    await person.press("Undo");
    await person.sees("#status", "Place stone 4, a white one");
    await person.type("a1");
    await person.press("2");
    await person.sees("#status", /Keep one|Offer fifth move 1 of 2/);
    await person.sees("#declared", "2");
    await person.sees("#opening", /Ainthu: (swapped, and took white|did not swap, and kept black)/);
  });

  pageTest("an illegal choice, or an impossible game, gets its cause", async (person) => {
    await person.newGame({ "Opening rule": "Pro", Players: "Two people" });
    await person.point("a1");
    await person.sees("#notice", "move 1 must be in the centre");
    await person.counts("#board .zone", 1);
    await person.places("h8 a1");
    await person.counts("#board .barred-zone", 1);
    await person.press("Undo");
    await person.counts("#board .stone", 1);
    await person.press("New game");
    await person.fillIn({ Size: "3" });
    await person.press("Start");
    await person.sees("dialog [role=alert]", /5.*100/);
    assert.deepEqual(await person.cells(".stone"), ["h8"]);
  });

  pageTest(
    "on a phone a tap aims, and only a second one places",
    async (person) => {
      await person.newGame({ Players: "Two people" });
      await person.point("g8");
      await person.point("h8", 9, -9);
      await person.sees(".status button", "Confirm h8");
      assert.deepEqual(await person.cells(".stone"), []);
      await person.point("h8", -9, 9);
      await person.counts("#board .stone", 1);
      await person.point("o1");
      await person.press("Confirm o1");
      await person.counts("#board .stone", 2);
      assert.deepEqual(await person.cells(".stone"), ["h8", "o1"]);
      for (const screen of ["Analyse", "Review", "Games", "Play"]) {
        await person.press(screen);
        await person.sees("[aria-current=page]", screen);
        assert.equal(await person.overflow(), 0, screen);
      }
    },
    PHONE,
  );

  pageTest("the keyboard alone can play, and hears where it is", async (person) => {
    const { keyboard } = person.page;
    const tabTo = async (selector) => {
      for (let tabs = 0; tabs < 30; tabs++) {
        await keyboard.press("Tab");
        if (await person.page.locator(selector).and(person.page.locator(":focus")).count()) return;
      }
      assert.fail(`Tab never reaches ${selector}`);
    };
    await tabTo("#board");
    await keyboard.press("ArrowUp");
    await keyboard.press("ArrowRight");
    await person.sees("[aria-live]", "i9, empty");
    await keyboard.press("Enter");
    await person.counts("#board .stone", 2);
    assert.deepEqual(await person.cells(".stone.black"), ["i9"]);
    await tabTo("button:text('Undo')");
    await keyboard.press("Enter");
    await person.counts("#board .stone", 0);
  });
});
