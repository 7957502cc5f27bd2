import assert from "node:assert/strict";
import { ainthu, onBothBackEnds, PHONE } from "./harness.js";

const WON = "h8 a1 i8 o1 h9 a15";

onBothBackEnds((test, pageTest) => {
  test("analysis is live, can be previewed, and follows the position at once", async (person) => {
    await person.brings("h8 i9 j10");
    await person.counts("#lines button", 4);
    await person.sees("#effort", /Depth (9|\d\d)/);
    const shares = (await person.page.locator("#lines .worth").first().innerText()).match(/\d+/g);
    assert.equal(
      shares.map(Number).reduce((a, b) => a + b),
      100,
    );
    await person.counts("#board .mark.best", 1);
    await person.page.locator("#lines button").first().hover();
    await person.sees("#board .ghost", "2");

    // A search that was not stopped would keep the next one waiting for longer than the test does.
    await person.press("Settings");
    await person.fillIn({ "Analyse for": "1 hour" });
    await person.press("Close");
    await person.page.waitForTimeout(500);
    await person.sees("#effort", /Depth/);
    await person.brings(`${WON} j8 o15`);
    await person.sees("#lines button", "Wins within 3 moves");
  });

  pageTest("variations, comments and edits are kept, through a reload too", async (person) => {
    await person.press("Analyse");
    await person.page.getByLabel("Engine").uncheck();
    await person.places("h8 i9");
    await person.page.keyboard.press("ArrowLeft");
    await person.counts("#board .stone", 1);
    await person.places("h9");
    await person.page.locator("#comment").fill("<b>direct</b>");
    await person.press("Make main line");
    await person.press("Edit stones");
    await person.press("White");
    await person.places("a1");
    await person.point("h8");
    await person.press("White to move");
    await person.press("Done");
    await person.sees("#status", "White to move");
    await person.page.reload();
    await person.counts("#board .stone.white", 3);
    await person.press("Delete");
    await person.counts("#board .stone", 2);
    assert.equal(await person.page.locator("#comment").inputValue(), "<b>direct</b>");
    await person.press("Save");
    const sgf = (await person.saves("SGF")).bytes.toString().replaceAll("\n", "");
    assert.match(sgf, /;B\[hh\]\(;W\[hg\]C\[<b>direct<\/b>\]\)\(;W\[ig\]\)/);
  });

  test("a proof beats every defence that is tried by hand", async (person) => {
    await person.brings(WON);
    await person.press("Is it a win?");
    await person.sees("#proved", "Black wins by force");
    await person.sees("#status", "Defend as white");
    const play = async (choose) => {
      while (!(await person.page.locator("#status").innerText()).includes("wins")) {
        const before = (await person.cells(".stone")).length;
        await person.point(await choose(before));
        await person.counts("#board .stone", before + 2);
      }
      await person.sees("#status", "Black wins: black has five");
    };
    await play(async (stones) => (await person.cells(".dot"))[0] ?? `o${(stones % 14) + 2}`);
    await person.press("Start again");
    await person.counts("#board .mark.loss", 1);
    await play((stones) => `a${stones - 4}`);
    const { path } = await person.saves("Save the proof");
    assert.equal(ainthu("verify", path).valid, true);
    await person.press("I am convinced");
    await person.counts("#board .stone", 6);

    await person.page.reload();
    await person.press("Open");
    await person.page.getByLabel("A file").setInputFiles(path);
    await person.press("Defend against it");
    await person.sees("#status", "Defend as white");
    await play((stones) => `a${stones - 4}`);
  });

  test("what is not proved is not called a win", async (person) => {
    await person.brings("h8 h9");
    await person.press("Is it a win?");
    await person.sees("#proved", /Unknown|no win by threats/);
    await person.press("Look for a quiet win");
    await person.sees("#status", "Looking for a forced win");
    await person.press("Stop");
    await person.brings(`${WON} j8 o15 k8 o3`);
    await person.counts("#board .stone", 10);
    await person.press("Is it a win?");
    await person.sees("#advice", "no defence to try");
  });

  pageTest(
    "on a phone the board stays on screen beside a mistake",
    async (person) => {
      await person.brings("(;B[hh];W[cc];B[ih];W[dc];B[jh];W[ec];B[oo];W[fc])");
      await person.counts("#board .stone", 8);
      await person.page.locator("main").getByRole("button", { name: "Review" }).click();
      await person.press(/^7\. o1/);
      const [board, verdict] = [
        await person.page.locator("#board").boundingBox(),
        await person.page.locator("#verdict p").boundingBox(),
      ];
      assert.ok(board.y >= 0 && board.y + board.height <= verdict.y, "the board hides the verdict");
      assert.ok(verdict.y + verdict.height <= PHONE.viewport.height);
    },
    PHONE,
  );

  pageTest("a review blames nobody for the stones that a manager imposed", async (person) => {
    await person.brings("Piskvorky 15x15, 11:11, 0\n1,1,0\n8,8,0\n15,15,0\n9,9,5000\n", "g.psq");
    await person.counts("#board .stone", 4);
    await person.page.locator("main").getByRole("button", { name: "Review" }).click();
    await person.press(/^3\. o15$/);
    await person.sees("#verdict", "It belongs to the opening");
  });

  test("a review finds the mistake, and lets it be tried again", async (person) => {
    await person.brings("(;PB[<img src=x>];B[hh];W[cc];B[ih];W[dc];B[jh];W[ec];B[oo];W[fc])");
    await person.counts("#board .stone", 8);
    await person.page.locator("main").getByRole("button", { name: "Review" }).click();
    await person.page.locator("progress").waitFor();
    await person.page.locator("#graph").waitFor();
    await person.sees("#mistakes", /<img src=x> \(black\).*7\. o1\?\?/);
    await person.page.reload();
    await person.press(/^7\. o1/);
    await person.page.locator("#line").click();
    await person.counts("#board .ghost", 3);
    await person.press("Try it yourself");
    await person.sees("#status", "Find a better move than o1");
    await person.counts("#board .stone", 6);
    await person.point("a8");
    await person.sees("#attempt", "Not that one");
    await person.press("Try again");
    await person.sees("#status", "Find a better move than o1");
    await person.point("g8");
    await person.sees("#attempt", "Well found: g8 leaves black a proved win");
    await person.counts("main img", 0);
  });
});
