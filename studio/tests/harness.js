// Starts `quip studio` in a scratch folder, and opens it in headless Chromium.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));
const QUIP = process.env.QUIP ?? join(checkout, "target/debug/quip");
/** Each request is held up, so that a test which reads the page before the reply fails always, and not only on a busy machine. */
const DELAY_MILLISECONDS = Number(process.env.QUIP_STUDIO_DELAY ?? 40);

/** The first of these programs that is installed. */
export function installed(...names) {
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return paths.find((path) => existsSync(path));
}

export const launch = () => chromium.launch({ executablePath: installed("chromium", "chromium-browser", "google-chrome") });

/** A scratch folder, with the studio that serves it and the page that shows it. */
export class Fixture {
  folder = mkdtempSync(join(tmpdir(), "quip-studio-"));
  /** Uncaught errors, refusals by the page's security policy, and requests to any other address. */
  faults = [];

  copy(example) {
    cpSync(join(checkout, "rules", example), join(this.folder, example), { recursive: true });
  }

  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  write(name, text) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text);
  }

  edit(name, old, text) {
    if (!this.read(name).includes(old)) throw new Error(`${name} lacks ${old}`);
    this.write(name, this.read(name).replace(old, text));
  }

  quip(...words) {
    return spawnSync(QUIP, words, { cwd: this.folder, encoding: "utf8", maxBuffer: Infinity });
  }

  /** Starts the studio, and gives its address. */
  async serve(rules) {
    const env = { ...process.env, XDG_STATE_HOME: join(this.folder, ".state") };
    this.server = spawn(QUIP, ["studio", ...rules, "--port", "0"], { cwd: this.folder, env, stdio: ["ignore", "pipe", "ignore"] });
    const stopped = once(this.server, "exit").then(() => ["about:blank"]);
    return String(await Promise.race([once(this.server.stdout, "data"), stopped])).trim();
  }

  async open(browser, rules, options) {
    const address = await this.serve(rules);
    this.page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
    this.page.on("pageerror", (error) => this.faults.push(String(error)));
    this.page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
    this.page.on("request", (request) => request.url().includes(address.slice(0, -1)) || this.faults.push(request.url()));
    await this.page.route("**/ask", (route) => sleep(DELAY_MILLISECONDS).then(() => route.continue()));
    await this.page.goto(address);
    return this.page;
  }

  async close() {
    await this.page?.close();
    if (this.server?.kill()) await once(this.server, "exit");
    rmSync(this.folder, { recursive: true });
  }
}

/** Gives a browser, and a way to declare tests that each have a fixture of their own. */
export async function desk(start = launch) {
  const browser = await start();
  after(() => browser.close());
  const atDesk = (name, use, options = {}) => test(name, options, async () => {
    const fixture = new Fixture();
    try {
      await use(fixture);
      assert.deepEqual(fixture.faults, []);
    } finally {
      await fixture.close();
    }
  });
  return { browser, atDesk };
}

export const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
/** Playwright ignores the case of a text, and so would find a heading in the sentence that stands there until it comes. */
const withCase = (text) => (typeof text === "string" ? new RegExp(text.replace(/[^\w ]/g, "\\$&")) : text);
export const sees = (page, selector, text) => page.locator(selector, { hasText: withCase(text) }).first().waitFor();
export const goTo = (page, tab) => page.locator(".masthead").getByRole("button", { name: new RegExp(`^${tab}`) }).click();

/** Steps until the transcript has these words. */
export async function stepTo(page, words) {
  const line = page.locator(".entry-body", { hasText: words }).first();
  for (let steps = 0; steps < 50 && !(await line.isVisible()); steps++) {
    const count = await page.locator(".script > li").count();
    await page.getByRole("button", { name: "Step to the next" }).click();
    await page.locator(".script > li").nth(count).waitFor();
  }
  return line;
}

/** Sam dislikes Bob, sets out for a drink, and walks past him. It gives Bob's last word on that. */
export async function playTheSnub(page) {
  await page.getByLabel("Let what follows play out").uncheck();
  await page.getByLabel("Arguments of attitude").fill("bob");
  await page.getByLabel("attitude", { exact: true }).fill("-7");
  await page.keyboard.press("Enter");
  await page.getByLabel("attitude(bob)", { exact: true }).waitFor();
  await page.getByLabel("Arguments of wants.get_drink").fill("greta");
  await page.getByLabel("wants.get_drink", { exact: true }).click();
  await page.getByLabel("wants.get_drink(greta)", { exact: true }).waitFor();
  await stepTo(page, "walk_to");
  await page.getByRole("button", { name: "Something happens" }).click();
  await page.getByLabel("Event", { exact: true }).selectOption("encounter");
  await page.getByLabel("From", { exact: true }).selectOption("player");
  await page.getByLabel("To", { exact: true }).selectOption("bob");
  await page.getByRole("button", { name: "Raise event" }).click();
  await page.locator(".entry-body", { hasText: "kept a stool warm" }).waitFor();
  return stepTo(page, "Be like that, Sam.");
}
