import assert from "node:assert/strict";
import { onBothBackEnds } from "./harness.js";

onBothBackEnds((test, pageTest) => {
  test("the engine plays every game, each with its rules", async (person) => {
    await person.newGame({ Players: "I go second", "Longest think": "0.3 s" });
    await person.press("Games");
    await person.counts("#games .card", 16);
    const cards = await person.page
      .locator("#games .card")
      .evaluateAll((all) => all.map((it) => [it.dataset.game, it.querySelector("b").textContent]));
    for (const [name, title] of cards) {
      await person.press("Games");
      await person.page.locator(`[data-game=${name}]`).click();
      await person.sees("h2", name === "gomoku" ? "Freestyle" : title);
      await person.sees("#rules", /win/i);
      await person.counts("#board .stone", 1);
      await person.sees("#status", "Your move");
    }
  });

  pageTest("a solved game shows which moves win, draw and lose", async (person) => {
    await person.newGame({ Game: "Tic-tac-toe", Players: "Two people" });
    await person.page.getByLabel("Show which moves").check();
    await person.counts("#board .mark.draw", 9);
    await person.places("a1 b2 c3");
    await person.counts("#board .mark.loss", 2);
    assert.deepEqual(await person.cells(".mark.loss"), ["a3", "c1"]);
    await person.places("c1");
    await person.counts("#board .mark.win", 1);
    assert.deepEqual(await person.cells(".mark.win"), ["a3"]);
    const { x, y } = await person.place("a3");
    await person.page.mouse.move(x, y);
    await person.sees("#story", /Wins in 3 moves: a3 \w+ \w+/);
    await person.sees("#board .ghost", "3");
  });

  pageTest(
    "where the values are shown, the weakest engine punishes a losing move",
    async (person) => {
      await person.newGame({ Game: "Tic-tac-toe", Players: "I go second", Level: "0" });
      await person.page.getByLabel("Show which moves").check();
      for (let stones = 1; stones < 7; stones += 2) {
        await person.counts("#board .stone", stones);
        if ((await person.page.locator("#status").innerText()).includes("wins")) break;
        await person.page.mouse.move(0, 0);
        await person.page.locator("#board .mark.loss").first().waitFor();
        await person.point((await person.cells(".mark.loss"))[0]);
      }
      await person.sees("#status", "Ainthu wins");
    },
  );

  pageTest("each game says what is due, and marks all of the last turn", async (person) => {
    await person.newGame({ Game: "Connect6", Players: "Two people" });
    await person.places("j10");
    await person.sees("#due", "first of two");
    await person.places("a1");
    await person.sees("#due", "second of two");
    await person.places("a2");
    assert.deepEqual(await person.cells(".last"), ["a1", "a2"]);

    await person.newGame({ Game: "Linetris" });
    await person.places("a1 b1 c1 d1 e1 f1 g1");
    await person.point("h1");
    await person.sees("#due", "The bottom row was full");
    await person.counts("#board .vanished", 1);

    await person.newGame({ Game: "Crazy tic-tac-toe" });
    await person.press("Place O");
    await person.places("a1 a2 d4 a3");
    await person.press("Place X");
    await person.press("Hint");
    await person.sees("#hint", "a4=o");
    await person.places("a4");
    await person.sees("#status", "First wins");
  });

  pageTest("discs fall, cubes have layers, marks are chosen and stones slide", async (person) => {
    await person.newGame({ Game: "Connect Four", Players: "Two people" });
    await person.places("d6 e6 d6 e1 d1 e6 d6");
    await person.sees("#status", "X wins");
    await person.counts("#board .winning", 4);

    await person.newGame({ Game: "Cube", Size: "3" });
    await person.places("a1/1 a2/1 b2/2 a3/1 c3/3");
    assert.deepEqual(await person.cells(".winning"), ["a1/1", "b2/2", "c3/3"]);

    await person.newGame({ Game: "Crazy tic-tac-toe" });
    await person.press("Place O");
    await person.places("a1 a2");
    await person.counts("#board .stone.white", 2);

    await person.newGame({ Game: "Go-bang", "Stones each": "5" });
    await person.places("a1 a8 c1");
    await person.sees("#due", "3 for X, and 4 for O");
    await person.places("c8 e1 e8 g1 g8 h3 h6");
    await person.sees("#due", "To slide");
    await person.point("a1");
    await person.counts("#board .dot", 3);
    await person.point("b2");
    await person.counts("#board .stone[data-name=b2]", 1);
    await person.counts("#board .stone", 10);
    await person.counts("#board .slide", 1);
  });

  pageTest("an endless board pans, and stays where it was put", async (person) => {
    await person.newGame({ Game: "Endless board", Players: "Two people" });
    await person.places("0:0");
    const [from, to] = [await person.place("6:0"), await person.place("-4:0")];
    await person.page.mouse.move(from.x, from.y);
    await person.page.mouse.down();
    await person.page.mouse.move(to.x, to.y, { steps: 4 });
    await person.page.mouse.up();
    await person.counts("#board .stone", 0);
    const far = await person.place("15:3");
    await person.places("15:3");
    assert.deepEqual(await person.cells(".stone"), ["15:3"]);
    assert.deepEqual(await person.place("15:3"), far);
  });
});
