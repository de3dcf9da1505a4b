import assert from "node:assert/strict";
import { button, desk, goTo, sees } from "./harness.js";

const { browser, atDesk } = await desk();

const INN = `characters: {ann: {name: Ann}, bo: {name: Bo}}
facts: {drink: {one_of: [ale, tea]}, odds: number}
rules:
  - id: hello
    on: greet
    when: not odds > 1
    say: Evening, {from}.
    choices: [Good evening., Hm.]
  - id: serve
    on: order
    when: drink == tea
    say: One tea.
`;

async function openInn(fixture) {
  fixture.write("inn/inn.yaml", INN);
  return fixture.open(browser, ["inn"]);
}

async function isOnScreen(locator) {
  return locator.evaluate((element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + width - 4, top + height / 2));
  });
}

atDesk("a line is edited beside the transcript, with completion and findings, and saving replays the run", async (fixture) => {
  const page = await openInn(fixture);
  await button(page, "Raise event").click();
  await page.locator(".line .entry-body", { hasText: "Evening, Bo." }).dblclick();
  await sees(page, ".cm-focused .cm-activeLine", "say: Evening");
  await page.keyboard.type(" Pull up a chair.");
  await page.keyboard.press("Control+s");
  await sees(page, ".script .new", "Evening, Bo. Pull up a chair.");
  assert.equal(fixture.read("inn/inn.yaml"), INN.replace("{from}.", "{from}. Pull up a chair."));

  await page.keyboard.press("Enter");
  await page.keyboard.type("cool");
  await sees(page, ".cm-tooltip-autocomplete", "cooldown");
  await page.keyboard.type("dwn: 5s");
  await page.locator(".cm-lintRange-error").first().waitFor();

  fixture.edit("inn/inn.yaml", "One tea.", "A pot of tea.");
  await sees(page, ".right .notice", "has changed on disk");
  await button(page, "Save").click();
  await button(page, "Load the new text").click();
  await sees(page, ".cm-content", "A pot of tea.");
  assert.doesNotMatch(fixture.read("inn/inn.yaml"), /cooldwn/);
});

atDesk("one click on a silence starts its rule, and the first click on Raise event after typing counts", async (fixture) => {
  const page = await openInn(fixture);
  await page.getByLabel("Event", { exact: true }).selectOption("order");
  await button(page, "With the event").click();
  await page.getByLabel("odds", { exact: true }).fill("0.004");
  await button(page, "Raise event").click({ delay: 150 });
  await sees(page, ".chip", "odds = 0.004");
  await page.locator(".silence .entry-body").click();
  await button(page, "Start a rule for this").click();
  await sees(page, ".cm-focused", "when: odds == 0.004");
  await page.keyboard.type("Long odds.");
  await button(page, "Save").click();
  await sees(page, ".script .new", "Long odds.");
});

/** Does something while the server's replies are held back. */
async function beforeAnyReply(page, act) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/ask", (route) => released.then(() => route.fallback()));
  await act();
  release();
}

for (const [event, fact, typed] of [["order", "odds", "0.25"], ["wager", "stake", "12.5"]]) {
  atDesk(`a half-typed value keeps its box while the facts are sorted for ${event}`, async (fixture) => {
    fixture.write("inn/inn.yaml", `${INN}  - {on: wager, when: stake > 1, say: Done.}`);
    const page = await fixture.open(browser, ["inn"]);
    await button(page, "With the event").click();
    await beforeAnyReply(page, async () => {
      await page.getByLabel("Event", { exact: true }).selectOption(event);
      await page.getByLabel(fact, { exact: true }).pressSequentially(typed.slice(0, -1));
    });
    await page.locator(".rows .fact").first().filter({ hasNotText: "odds" }).waitFor();
    await page.keyboard.type(`${typed.at(-1)}\n`);
    await sees(page, ".chip", `${fact} = ${typed}`);
  });
}

atDesk("a value is kept if its box goes while it is being typed in", async (fixture) => {
  const page = await openInn(fixture);
  await button(page, "With the event").click();
  await beforeAnyReply(page, async () => {
    await page.getByLabel("Find a fact").fill("drink");
    await page.getByLabel("odds", { exact: true }).fill("3");
  });
  await sees(page, ".chip", "odds = 3");
});

atDesk("Enter picks a result for all that was typed, though the results on the screen are older", async (fixture) => {
  const page = await openInn(fixture);
  await page.getByLabel("Search for a line").fill("e");
  await sees(page, ".results button:first-child", "Evening");
  await beforeAnyReply(page, () => page.keyboard.type(" tea\n"));
  await sees(page, ".right blockquote", "One tea.");
});

atDesk("a mistyped number changes nothing, and looking at another's facts keeps the speaker", async (fixture) => {
  const page = await openInn(fixture);
  const odds = page.getByLabel("odds", { exact: true });
  await page.getByLabel("Whose facts").selectOption("bo");
  for (const typed of ["0.004", "1o"]) {
    await odds.fill(typed);
    await odds.press("Enter");
  }
  await sees(page, ".toast", "is not a number");
  await sees(page, ".cue .entry-body", "set who=bo odds=0.004");
  await page.waitForFunction((input) => input.value === "0.004", await odds.elementHandle());
  assert.equal(await page.getByLabel("Speaker").inputValue(), "ann");
});

atDesk("the table leads to the map and the map to a conversation, and Back goes back through them", async (fixture) => {
  const page = await openInn(fixture);
  await button(page, "Raise event").click();
  await page.locator(".option", { hasText: "Hm." }).click();
  await sees(page, ".words", "Hm.");
  await goTo(page, "Table");
  await button(page, /^greet, Bo: 1 line/).click();
  await page.locator(".node.rule", { hasText: "hello" }).click();
  await button(page, "Show the conversation").click();
  await sees(page, ".node.choice.taken", "Hm.");
  await sees(page, ".node.choice.unplayed", "Good evening.");
  for (const selector of [".node.centre", ".grid table", ".script"]) {
    await page.goBack();
    await page.locator(selector).waitFor();
  }
});

atDesk("search closes on Escape, Step keeps the line that was asked about, and a new line comes into sight", async (fixture) => {
  fixture.write("inn.yaml", "characters: {ann: {}}\nrules: [{on: tell, say: Again., then: {on: tell}}]");
  const page = await fixture.open(browser, ["inn.yaml"]);
  await page.getByLabel("Search for a line").fill("again");
  await sees(page, ".results p", "1 result");
  await page.keyboard.press("Escape");
  await page.locator(".results").waitFor({ state: "detached" });

  await page.getByLabel("Let what follows play out").uncheck();
  await page.getByLabel("Any command of a scene").fill("repeat 1 raise tell who=ann; wait 400s");
  await page.keyboard.press("Enter");
  await page.locator(".line .entry-body").first().click();
  await sees(page, ".right .verdict", "It wins");
  const asked = await page.locator(".right .scroll").innerText();
  const last = await page.locator(".script > li:last-child .time").innerText();
  await button(page, /^Step to the next/).click();
  await page.locator(".script > li:last-child .time", { hasNotText: last }).waitFor();
  assert.equal(await page.locator(".right .scroll").innerText(), asked);
  assert.ok(await isOnScreen(page.locator(".script > li:last-child .words")));
});

atDesk("a plot reads out a value, and zooms", async (fixture) => {
  fixture.write("inn.yaml", "characters: {ann: {}, bo: {}}\nemotions: {start: {pleasant: false, half_life: 20s}}\nfeelings: [{on: bang, feel: {start: 8}}]");
  const page = await fixture.open(browser, ["inn.yaml"]);
  await page.getByLabel("Any command of a scene").fill("repeat 1 event bang from=bo to=ann; wait 100s");
  await page.keyboard.press("Enter");
  await sees(page, ".clock", "1:40");
  await goTo(page, "Minds");
  const { x, y, width } = await page.locator(".glass").boundingBox();
  await page.mouse.move(x + width * 0.202, y + 10);
  await sees(page, ".legend", /start(4|3\.9)/);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.4, y + 10);
  await page.mouse.up();
  await sees(page, ".times", /0:20.*Show the whole run0:40/);
});
