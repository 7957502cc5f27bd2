// Starts both back ends and a real browser, and acts on the page as a person would.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

export const ROOT = resolve(fileURLToPath(import.meta.url), "../../..");
export const AINTHU =
  process.env.AINTHU ?? resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/ainthu");
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
const DESKTOP = { viewport: { width: 1280, height: 800 } };
const PATIENCE_MILLIS = 60_000;
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export const folder = mkdtempSync(join(tmpdir(), "ainthu-web-"));
/** @param {string} program */
const find = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();
const isFirefox = process.env.BROWSER === "firefox";
const downloadsPath = mkdtempSync(join(folder, "downloads-"));
const browser = await (isFirefox
  ? firefox.launch({
      channel: "moz-firefox",
      downloadsPath,
      executablePath: process.env.FIREFOX ?? find("firefox-esr"),
    })
  : chromium.launch({
      executablePath: process.env.CHROMIUM ?? find("chromium"),
      args: ["--disable-gpu", "--disable-quic"],
    }));
const cleanups = [() => browser.close(), () => rmSync(folder, { recursive: true })];
after(async () => {
  for (const cleanup of cleanups.toReversed()) await cleanup();
});

/** Runs the toolbox, and gives its last JSON. @param {string[]} args */
export function ainthu(...args) {
  const output = execFileSync(AINTHU, ["--json", ...args], { cwd: folder, encoding: "utf8" });
  return JSON.parse(output.trim().split("\n").at(-1));
}

/** `ainthu web`, with an empty library unless one is named. @param {string[]} args */
export async function nativeHost(...args) {
  if (!args.includes("--library")) args.push("--library", mkdtempSync(join(folder, "library-")));
  const child = spawn(AINTHU, ["web", "--no-open", "--port", "0", ...args], { cwd: folder });
  const exited = once(child, "exit");
  const stop = () => child.kill("SIGINT") && exited;
  cleanups.push(stop);
  const [address] = await once(createInterface(child.stdout), "line");
  return { address, pid: child.pid, stop };
}

/** The packaged page, below a folder of a host that sends no special headers and packs nothing. */
export async function staticHost() {
  /** @type {{ path: string, bytes: number }[]} */
  const sent = [];
  const server = createServer(async (request, response) => {
    const path = request.url.replace("/board/", "") || "index.html";
    const body = await readFile(join(ROOT, "dist/web", path)).catch(() => null);
    sent.push({ path, bytes: body?.length ?? 0 });
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(path)] ?? "application/octet-stream",
    });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  cleanups.push(stop);
  return { address: `http://127.0.0.1:${server.address().port}/board/`, sent, stop };
}

/**
 * Runs a test in a fresh browser profile. An exception in the page fails it.
 *
 * @param {string} address
 * @param {object} device
 * @param {(person: Person) => Promise<void>} body
 */
export async function visit(address, device, body) {
  const context = await browser.newContext({ ...DESKTOP, ...device });
  context.setDefaultTimeout(PATIENCE_MILLIS);
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  try {
    await page.goto(address);
    await page.locator("#board .coordinate").first().waitFor();
    await body(new Person(page, Boolean(device.hasTouch)));
  } catch (error) {
    errors.push(error);
  } finally {
    await context.close();
  }
  if (errors.length > 0) throw errors[0];
}

/** @typedef {(name: string, body: (person: Person) => Promise<void>, device?: object) => void} Test */

/**
 * Declares tests for both back ends. One that is only about the page's own code needs only one.
 * Firefox takes the static page, which asks more of a browser, and one test of the server's.
 *
 * @param {(test: Test, pageTest: Test) => void} declare
 */
export function onBothBackEnds(declare) {
  for (const [name, start] of Object.entries({ native: nativeHost, WebAssembly: staticHost })) {
    const test = (title, body, device = {}) => {
      if (isFirefox && start === nativeHost && !title.startsWith("analysis is live")) return;
      it(title, async () => {
        const { address, stop } = await start();
        await visit(address, device, body).finally(stop);
      });
    };
    describe(name, () => declare(test, start === nativeHost ? test : () => {}));
  }
}

export class Person {
  /**
   * @param {import("playwright-core").Page} page
   * @param {boolean} hasTouch
   */
  constructor(page, hasTouch) {
    this.page = page;
    this.hasTouch = hasTouch;
  }

  /** @param {string | RegExp} name */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  /** Waits for some text. @param {string} selector @param {string | RegExp} hasText */
  sees(selector, hasText) {
    return this.page.locator(selector).filter({ hasText }).first().waitFor({ state: "attached" });
  }

  /** Waits until so many elements match. @param {string} selector @param {number} count */
  counts(selector, count) {
    const holds = ([it, wanted]) => document.querySelectorAll(it).length === wanted;
    return this.page.waitForFunction(holds, [selector, count]);
  }

  /** The sorted names of the cells with something on them. @param {string} selector */
  async cells(selector) {
    const names = (all) => all.map((it) => it.dataset.name);
    return (await this.page.locator(`#board ${selector}`).evaluateAll(names)).sort();
  }

  /** Where a cell is on the screen, found by the labels beside the board. @param {string} cell */
  place(cell) {
    const [, column, row, layer = "1"] = cell.match(/^([a-z]|-?\d+):?(-?\d+)(?:\/(\d))?$/);
    const find = ([column, row, layer]) => {
      const all = [...document.querySelectorAll("#board .coordinate")];
      const starts = all.flatMap((it, at) => (it.textContent.startsWith("Layer") ? at + 1 : []));
      const labels = all.slice([0, ...starts][layer - 1]);
      scrollTo(0, 0);
      const bottom = labels[0].getScreenCTM().f;
      const centre = (text, isColumn) =>
        labels
          .find((it) => it.textContent === text && (it.getScreenCTM().f === bottom) === isColumn)
          .getScreenCTM();
      return { x: centre(column, true).e, y: centre(row, false).f };
    };
    return this.page.evaluate(find, [column, row, layer]);
  }

  /** @param {string} cell */
  async point(cell, right = 0, down = 0) {
    const { x, y } = await this.place(cell);
    await (this.hasTouch
      ? this.page.touchscreen.tap(x + right, y + down)
      : this.page.mouse.click(x, y));
  }

  /** Places a stone on each cell, with nobody answering. @param {string} cells */
  async places(cells) {
    for (const cell of cells.split(" ")) {
      const before = (await this.cells(".stone")).length;
      await this.point(cell);
      await this.counts("#board .stone", before + 1);
    }
  }

  /** @param {string} move */
  async type(move) {
    await this.page.locator("#typed").fill(move);
    await this.page.keyboard.press("Enter");
  }

  /** @param {Record<string, string>} choices By the labels of the dialog's fields. */
  async fillIn(choices) {
    for (const [label, value] of Object.entries(choices)) {
      const control = this.page.getByRole("dialog").getByLabel(label, { exact: true });
      const isList = await control.evaluate((it) => it.tagName === "SELECT");
      await (isList ? control.selectOption({ label: value }) : control.fill(value));
    }
  }

  /** @param {Record<string, string>} choices */
  async newGame(choices) {
    await this.press("New game");
    await this.fillIn(choices);
    await this.page.getByRole("dialog").getByRole("button", { name: "Start" }).click();
    await this.counts("dialog", 0);
  }

  /** Pastes or drops something on the page. @param {string} text @param {string} [name] A file's. */
  brings(text, name) {
    const send = ([text, name]) => {
      const data = new DataTransfer();
      if (name) data.items.add(new File([text], name));
      else data.setData("text/plain", text);
      // Firefox empties the clipboard of a paste that a script has made.
      const event = new Event(name ? "drop" : "paste", { bubbles: true, cancelable: true });
      Object.assign(event, { dataTransfer: data, clipboardData: data });
      document.body.dispatchEvent(event);
    };
    return this.page.evaluate(send, [text, name]);
  }

  /** Presses a button that saves a file. @param {string} name */
  async saves(name) {
    if (isFirefox) {
      // It does not tell of its downloads.
      const before = readdirSync(downloadsPath);
      await this.press(name);
      for (let waited = 0; waited < PATIENCE_MILLIS; waited += 100) {
        await sleep(100);
        const [file, part] = readdirSync(downloadsPath).filter((it) => !before.includes(it));
        const path = file && !part && !file.endsWith(".part") && join(downloadsPath, file);
        if (path && statSync(path).size > 0) return { path, bytes: readFileSync(path) };
      }
      throw new Error(`${name} has saved nothing`);
    }
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    const path = join(folder, download.suggestedFilename());
    await download.saveAs(path);
    return { path, bytes: readFileSync(path) };
  }

  /** How many pixels the page is wider than the screen. */
  overflow() {
    return this.page.evaluate(() => document.documentElement.scrollWidth - visualViewport.width);
  }
}
