// Playwright drives only its own build of Firefox, so the one that people have is driven by Puppeteer.
import assert from "node:assert/strict";
import puppeteer from "puppeteer-core";
import { desk, installed } from "./harness.js";

const { browser, atDesk } = await desk(() => puppeteer.launch({ browser: "firefox", executablePath: installed("firefox-esr", "firefox") }));

atDesk("in Firefox, a line is made to play, edited and replayed, and each screen is drawn", async (fixture) => {
  fixture.copy("survivors");
  const page = (fixture.page = await browser.newPage());
  page.on("pageerror", (error) => fixture.faults.push(String(error)));
  await page.setViewport({ width: 1280, height: 720 });
  await page.goto(await fixture.serve(["survivors"]));
  const sees = (selector, text) =>
    page.waitForFunction((...[all, words]) => [...document.querySelectorAll(all)].find((one) => one.textContent.includes(words)), {}, selector, text);
  const click = async (selector, text) => (await sees(selector, text)).click();

  await (await page.waitForSelector(".search input")).type("Can I ring the bell");
  await sees(".results p", "1 result");
  await page.keyboard.press("Enter");
  await click(".right button", "Make it play");
  await sees(".notice.good", "These made it play");
  await click(".right button", "Edit this");
  await page.waitForSelector(".code:focus-within");
  await page.keyboard.type(" Please?");
  await click(".toolbar button", "Save");
  await sees(".script .new", "Can I ring the bell? Please?");
  assert.match(fixture.read("survivors/places.yaml"), /bell\? Please\? \{#/);

  await click(".right .segments button", "Why");
  await click(".right button", "Show the conversation");
  await sees(".node.taken", "Please?");
  await click(".masthead button", "Table");
  await sees(".grid th", "arrive");
  await page.goBack();
  await sees(".stage h2", "The conversation from");
});
