import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { button, checkout, desk, goTo, playTheSnub, sees } from "./harness.js";

const { browser, atDesk } = await desk();

async function save(page, name) {
  await button(page, "Save as scene").click();
  await page.getByLabel("Name").fill(name);
  await page.keyboard.press("Enter");
}

atDesk("the snub in the bar: play it, ask why, edit a rule, and save a scene that passes", async (fixture) => {
  fixture.copy("bar");
  // The edit below would fail the recorded transcripts.
  rmSync(join(fixture.folder, "bar/bar.scene.txt"));
  const page = await fixture.open(browser, ["bar"]);
  await (await playTheSnub(page)).click();
  await sees(page, ".verdict.best", "what_did_i_do");
  assert.match(await page.locator(".term.holds", { hasText: "anger($from) >= 3" }).innerText(), /anger\(\$from\) is 4\.0/);
  await sees(page, ".thoughts", "cut_dead");

  fixture.edit("bar/greetings.yaml", "Fine. Be like that, {from}.", "Suit yourself, {from}.");
  await sees(page, ".script .new", "Suit yourself, Sam.");
  await sees(page, ".script .removed", "Fine. Be like that, Sam.");
  await sees(page, ".changes", "1 new, 1 gone");
  await sees(page, ".right blockquote", "Suit yourself, Sam.");

  await save(page, "The snub");
  await sees(page, ".toast", "the-snub.scene.yaml");
  const tested = fixture.quip("test", "bar");
  assert.equal(tested.status, 0, tested.stdout);
  assert.match(tested.stdout, /^ok +The snub$/m);

  const saved = fixture.read("bar/the-snub.scene.yaml");
  await save(page, "The snub");
  await sees(page, "dialog", "is there already");
  await button(page, "Cancel").click();
  assert.equal(fixture.read("bar/the-snub.scene.yaml"), saved);

  fixture.edit("bar/greetings.yaml", "anger($from) >= 3", "anger($from) >= 9");
  await sees(page, ".script .removed", "Suit yourself, Sam.");
  assert.match(fixture.quip("test", "bar").stdout, /^FAIL +The snub/m);
  await page.getByLabel("Search for a line").fill("suit yourself");
  await page.locator(".results button").click();
  assert.match(await page.locator(".term.fails", { hasText: "anger($from)" }).innerText(), />= 9[^]*is 4\.0/);
});

atDesk("what a writer types stays text everywhere", async (fixture) => {
  const html = "<img src=x onerror=document.title=1><script>document.title=1</script><b id=bold>&amp;";
  const rule = { id: html, on: "greet", when: `motto != "${html}"`, say: html, choices: [html], then: { on: "lost" } };
  const rules = { use: "occ", characters: { ann: { name: html, facts: { "attitude(bo)": 3, note: html } }, bo: {} }, rules: [rule] };
  fixture.write("page/rules.yaml", JSON.stringify(rules, null, 1));
  const page = await fixture.open(browser, ["page"]);
  const isText = async (selector) => {
    await sees(page, selector, html);
    assert.equal(await page.locator("#studio :is(img[src=x], script, #bold)").count(), 0);
  };
  await button(page, "Raise event").click();
  await isText(".words");
  assert.equal(await page.locator(".words").textContent(), html);
  await page.locator(".line .entry-body").click();
  for (const selector of [".speaker", ".option", ".verdict .id", ".term", ".source"]) await isText(selector);
  await page.getByLabel("Search for a line").fill("<img");
  await isText(".results");
  await goTo(page, "Minds");
  await isText("h1");
  await goTo(page, "Map");
  await isText(".node");
  fixture.write("page/more.yaml", `${JSON.stringify(html)}: 1`);
  await isText(".banner");
  assert.equal(await page.title(), "page · Quipwright Studio");
});

atDesk("a conversation plays through its branches, and a choice that is not available is greyed out", async (fixture) => {
  const choices = [{ text: "Bribe.", when: "false", show: "always" }, { text: "Ask.", once: true, steps: [{ call: "tale" }], goto: "hub" }, "Leave."];
  const rules = [{ on: "talk", steps: [{ label: "hub" }, { choices }, "Mind the step."] }, { id: "tale", say: "It was raining." }];
  fixture.write("gate/rules.yaml", JSON.stringify({ characters: { ann: {} }, rules }, null, 1));
  const page = await fixture.open(browser, ["gate"]);
  await button(page, "Raise event").click();
  await sees(page, ".option:disabled", "Bribe.");
  await page.locator(".option", { hasText: "Ask." }).click();
  await sees(page, ".words", "It was raining.");
  await page.locator(".option", { hasText: "Ask." }).waitFor({ state: "detached" });
  await page.locator(".option", { hasText: "Leave." }).click();
  await sees(page, ".words", "Mind the step.");
});

atDesk("a broken file shows its error, and the last good rules stay", async (fixture) => {
  fixture.write("inn/inn.yaml", "rules: [{on: greet, sya: Hello.}]");
  const page = await fixture.open(browser, ["inn"]);
  await sees(page, ".banner", "sya");
  fixture.write("inn/inn.yaml", "rules: [{on: greet, say: Hello.}]");
  await page.locator(".banner").waitFor({ state: "detached" });
  fixture.write("inn/inn.yaml", "rules: [{on: greet, when: gold >, say: Bye.}]");
  await sees(page, ".banner", "The last good rules stay");
  await sees(page, ".banner .marked", "gold >");
  await button(page, "Raise event").click();
  await sees(page, ".words", "Hello.");
});

atDesk("the keyboard alone finds a line, makes it play, asks why, chooses and rewinds", async (fixture) => {
  fixture.copy("survivors");
  const page = await fixture.open(browser, ["survivors"]);
  const press = (key) => page.keyboard.press(key);
  await sees(page, ".empty", "The stage is empty");
  await press("/");
  await page.keyboard.type("two ways to the pier");
  await sees(page, ".results p", /^1 result/);
  await press("ArrowDown");
  await press("Enter");
  await sees(page, ".primary:focus", "Make it play");
  await press("Enter");
  await sees(page, ".notice.good", "raise talk");
  await press(await page.locator(".option", { hasText: "The streets." }).locator("kbd").innerText());
  await sees(page, ".words", "The streets.");
  await press("t");
  await sees(page, ".entry-body:focus", "Two ways");
  await press("Escape");
  await sees(page, ".right", "Ask why");
  await press("Enter");
  await sees(page, ".verdict.best", "pick_a_route");
  await press("Backspace");
  await page.locator(".words", { hasText: "The streets." }).waitFor({ state: "detached" });
  await page.locator(".script > li:last-child", { hasText: "Two ways" }).waitFor();
  await press("p");
  await sees(page, ".words", "The streets.");
});

atDesk("each control sets its fact, for good or for one event", async (fixture) => {
  fixture.write("inn.yaml", `
    characters: {ann: {}, bo: {name: Bo}}
    facts: {gold: number, drink: {one_of: [ale, tea]}, guest: character, motto: text, tired: flag}
    rules: [{on: greet, when: tired, say: "{gold} {drink} {guest} {motto}"}]`);
  const page = await fixture.open(browser, ["inn.yaml"]);
  const fact = (key) => page.getByLabel(key, { exact: true });
  await fact("gold").fill("2.5");
  await fact("motto").fill("007 of old");
  await fact("tired").click();
  await fact("drink").selectOption({ label: "tea" });
  await fact("guest").selectOption({ label: "bo" });
  await sees(page, ".script", "guest=bo");
  await button(page, "With the event").click();
  await fact("drink").selectOption({ label: "ale" });
  await button(page, "Raise event").click();
  await sees(page, ".words", "2.5 ale Bo 007 of old");
  await button(page, "From now on").click();
  assert.equal(await fact("drink").locator(":checked").textContent(), "tea");
});

atDesk("what is being typed outlasts a value that is fading, and a refused value does not stay", async (fixture) => {
  fixture.write("inn.yaml", "characters: {ann: {facts: {heat: 9}}}\nfacts: {heat: {range: 0..9, default: 0, half_life: 2s}}\nrules: [{on: ask, when: heat > 5}]");
  const page = await fixture.open(browser, ["inn.yaml"]);
  const heat = page.getByLabel("heat", { exact: true });
  await button(page, "Run").click();
  await heat.selectText();
  await heat.pressSequentially("7.25", { delay: 200 });
  await heat.press("Enter");
  await sees(page, ".cue .entry-body", "heat=7.25");
  await heat.fill("500");
  await heat.press("Enter");
  await sees(page, ".toast", "runs from 0 to 9");
  await page.waitForFunction((input) => input.value < 9, await heat.elementHandle());

  await button(page, "Clear").click();
  await sees(page, ".empty", "The stage is empty");
  await button(page, "Bring it back").click();
  await sees(page, ".cue .entry-body", "heat=7.25");
});

atDesk("the gallery plays a scene, and shows the minds and the map behind it", async (fixture) => {
  const page = await fixture.open(browser, [], { colorScheme: "dark" });
  await page.getByText("The prisoner's dilemma").click();
  await page.locator(".line .entry-body").first().click();
  await sees(page, ".right .tree .chosen", "betray");
  await goTo(page, "Minds");
  await sees(page, ".card .tree", "stay_silent");

  await button(page, "Examples").click();
  await page.getByText("The Leaky Anchor").click();
  await sees(page, ".words", "kept a stool warm");
  await goTo(page, "Minds");
  await sees(page, ".legend", "hope");
  await sees(page, ".tie.likes", "Ida toward Bob: 7");
  await goTo(page, "Map");
  await page.locator(".list").getByText("order", { exact: true }).click();
  await page.locator(".node.event", { hasText: /^give\.drink/ }).click();
  await page.locator(".node.rule", { hasText: "here_you_go" }).click();
  await sees(page, ".source", "One Old Barnacle");

  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await ground();
  await button(page, "Switch between light and dark").click();
  assert.notEqual(await ground(), dark);
});

const talker = join(checkout, "../shared/talker/l4d2/scripts/talker/terror_player.txt");

atDesk("a whole game's rules are never drawn at once", async (fixture) => {
  assert.equal(fixture.quip("import", "talker", talker, "--out", "l4d2").status, 0);
  const page = await fixture.open(browser, ["l4d2"]);
  const isSmall = async () => assert.ok((await page.locator("#studio *:not(option)").count()) < 6000);
  await page.getByLabel("Search for a line").fill("e");
  await sees(page, ".results p", /The first 40 of \d+,\d{3}/);
  await isSmall();
  await page.getByLabel("Search for a line").fill("playerreloading coach");
  await sees(page, ".results button:first-child", /PlayerReloading/i);
  await page.keyboard.press("Enter");
  await button(page, "Make it play").click();
  await sees(page, ".notice.good", /reloading/i);
  await isSmall();
  await goTo(page, "Map");
  await sees(page, ".finding", "never");
  await isSmall();
}, { skip: !existsSync(talker) && "the l4d2 scripts are not in ../shared/talker" });
