// These run in a project that has installed the packed package, beside the bakery and the manual's examples.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { init, QuipError, Rulebook, World } from "quipwright";
import { inBrowser } from "./browser.js";

const refused = (message) => ({ name: "QuipError", message });
const bakery = (seed = 2012) => new World(Rulebook.load("bakery"), seed);
const greeting = { on: "talk", who: "zoe", from: "ivan" };

// The first tests count on their order.
test("nothing works before init, and a failed init can be tried again", async () => {
  assert.throws(() => Rulebook.fromYaml(""), refused(/init\(\)/));
  await assert.rejects(init(new Uint8Array(8)), WebAssembly.CompileError);
  await Promise.all([init(), init()]);
});

test("a line, a choice and its follow-up", () => {
  const world = bakery();
  const peeked = world.peek(greeting);
  const line = world.respond(greeting);
  assert.deepEqual(line, { ...peeked, conversation: 1 });
  assert.deepEqual([line.speaker, line.tags, line.do], ["Zoë", ["trade"], [{ action: "point", args: { at: "shelf", height: 1.5 } }]]);
  assert.match(line.say, /Иван/);
  assert.equal(world.respond(greeting).reason, "busy");
  assert.deepEqual(world.tick(4).slice(1), [{ kind: "choices", who: "zoe", choices: world.choices("zoe"), timeout: 10, conversation: 1 }]);
  assert.equal(world.choose("zoe", "buy").say, 'One "large", please.');
  assert.deepEqual(world.tick(1).map(({ kind, say }) => say ?? kind), ["choices_closed", "Mind the step."]);
  assert.equal(world.get("zoe", "money"), 34);
});

test("a conversation can be stepped through, and drawn again", () => {
  const world = new World(Rulebook.fromYaml(`
    characters: {ann: {name: Ann}}
    rules: [{steps: [{id: one, text: "🥖 [b]Hot[/b]!"}, Two., Three.], choices: [More., {text: Less., when: shy, show: always}]}]`), 1);
  const { plain, spans: [bold] } = world.respond({ who: "ann" });
  assert.deepEqual([bold.name, plain.slice(bold.start_utf16, bold.end_utf16)], ["b", "Hot"]);
  world.finished("ann", "another");
  assert.deepEqual(world.underWay().lines.map(({ line }) => line), ["one"]);
  assert.equal(world.advance("ann").at(-1).say, "Two.");
  assert.equal(world.skip().at(-1).kind, "choices");
  assert.deepEqual(world.underWay().offers[0].choices.map(({ available }) => available), [true, false]);
  assert.deepEqual([world.characters(), world.locales()], [[{ who: "ann", name: "Ann", kind: null, present: true }], ["en"]]);
});

test("a feeling, its reason, a plan, and a save that keeps them", () => {
  const world = bakery();
  world.event({ on: "steal", from: "ivan", to: "zoe", witnesses: [], facts: { worth: 4 } });
  assert.equal(world.tick(0.1)[0].do[0].action, "slam_table");
  assert.deepEqual(world.explainMind("zoe", "anger").at(-1).subject, "anger(ivan)");
  assert.equal(world.whyNot(greeting, "counter").outcome, "beaten");
  assert.equal(world.explain(greeting).best[0].rule, "cold");
  assert.deepEqual(world.plan("zoe", "stock_up").steps.toSorted(), ["bake", "knead", "light_oven"]);
  assert.deepEqual(world.intents(), []);

  const later = bakery(0);
  assert.deepEqual(later.load(world.save()), []);
  assert.ok(later.facts("zoe")["anger(ivan)"] > 2);
  assert.match(later.reload(Rulebook.fromYaml("characters: {ivan: {}}")).join(), /zoe/);
});

test("each call of the director reaches the engine", () => {
  const world = new World(Rulebook.fromYaml(`
    rules:
      - {id: hail, on: hail, who: guard, say: Halt!, tags: loud, then: {ask: anyone, on: hear}}
      - {on: hear, say: Sorry.}
    actions: {rest: {remember: rested = true}}
    goals: {nap: {achieve: rested}}`), 1n << 63n);
  const reason = () => world.peek({ on: "hail", who: "gus" }).reason;
  world.spawn("gus", "guard");
  world.spawn("ann");
  for (const [change, expected] of [
    [(isOn) => world.setMuted("gus", isOn), "muted"],
    [(isOn) => world.setPresent("gus", !isOn), "absent"],
    [(isOn) => world.setTagEnabled("loud", !isOn), "no_match"],
    [(isOn) => (isOn ? world.force("hail", { who: "gus" }) : world.stop("gus")), "busy"],
    [(isOn) => (isOn ? world.remove("gus") : world.spawn("gus", "guard")), "absent"],
  ]) {
    assert.deepEqual([true, false].map((isOn) => (change(isOn), reason())), [expected, undefined]);
  }
  const notes = [];
  world.onNote = (text, isFault) => notes.push(isFault);
  world.setWaitsForFinished(true);
  world.setEarshot("gus", new Set());
  world.respond({ on: "hail", who: "gus" });
  assert.deepEqual([world.tick(9).filter(({ kind }) => kind === "line"), reason()], [[], "busy"]);
  world.finished("gus");
  assert.deepEqual([world.tick(1, 100).map(({ kind }) => kind), notes], [["line_ended", "conversation_ended"], [false]]);
  world.set("ann", new Map([["wants.nap", true]]));
  assert.equal(world.tick(1)[0].awaits_report, true);
  world.report("ann", "rest");
  assert.equal(world.get("ann", "rested"), true);
  assert.throws(() => world.setLocale("not a locale"), refused(/not a locale/));
});

test("bad input throws and changes nothing, and a fault is heard", () => {
  const world = bakery();
  const before = world.save();
  for (const value of [NaN, Infinity]) assert.throws(() => world.set("zoe", { money: value }), refused(/`money`.*finite/));
  assert.throws(() => world.set("zoe", { money: 1, hunger: "very" }), refused(/hunger/));
  assert.throws(() => world.tick(-1), refused(/below zero/));
  assert.throws(() => world.load(before.slice(1)), QuipError);
  assert.throws(() => world.load(JSON.parse(before)), QuipError);
  assert.throws(() => world.dispatch("{}\0"), refused(/NUL/));
  assert.match(world.dispatch("nonsense"), /^{"error"/);
  for (const seed of [-1, 0.5, NaN, 2 ** 64, undefined]) assert.throws(() => bakery(seed ?? null), refused(/seed/));
  assert.equal(world.save(), before);

  const faults = [];
  world.onNote = (text, isFault) => isFault && faults.push(text);
  assert.equal(world.respond({ on: "mumble", who: "ivan" }).rule, null);
  assert.match(faults.join(), /mumbles/);
});

test("any text comes back as it went in", () => {
  const world = bakery();
  for (const text of ["\ufeff🥖 \"\\\n\0<b>", "é".repeat(300)]) {
    world.set(null, { sign: text });
    assert.equal(world.get(null, "world.sign"), text);
  }
});

test("rules load in layers from memory, with their errors and warnings", () => {
  const base = { "a.yaml": "rules: [{id: hi, say: '{= word()}'}]", "b.rhai": Buffer.from('fn word() { "Hi" }') };
  const mod = { "a.yaml": new TextEncoder().encode("rules: [{id: hi, replace: true, say: '{= word()}!'}]").buffer };
  assert.equal(new World(Rulebook.fromFiles(base, mod), 1).respond({}).say, "Hi!");
  assert.equal(Rulebook.fromYaml("rules:\n- say: We are #1").warnings[0].line, 2);
  assert.throws(() => Rulebook.fromFiles({ "a.yaml": Promise.resolve("") }), refused(/neither text nor bytes/));
  assert.throws(
    () => Rulebook.fromYaml("rules:\n- sya: Hi"),
    ({ diagnostics: [{ severity, file, line, column, text }], message }) =>
      assert.deepEqual([severity, file, line, column, text], ["error", "rules.yaml", 2, 3, message]) ?? true,
  );
});

test("a folder is read in the engine's order, without what is hidden or is a scene", () => {
  const folder = mkdtempSync("rules-");
  assert.throws(() => Rulebook.load(folder), refused(/no `.yaml`/));
  mkdirSync(`${folder}/a`);
  symlinkSync("..", `${folder}/a/up`);
  const names = ["B.YML", "a/z.yaml", "a.yaml", "ｚ.yaml", "🥖.yaml"];
  names.forEach((name, at) => writeFileSync(`${folder}/${name}`, `rules: [{id: r${at}}]`));
  [".a.yaml", "a.scene.yaml", "a.txt"].forEach((name) => writeFileSync(`${folder}/${name}`, "]"));
  assert.deepEqual(new World(Rulebook.load(folder), 1).respond({}).best, ["r0", "r1", "r2", "r3", "r4"]);
  writeFileSync(`${folder}/a.yarn`, "title: Start\n---\nMae: Hello.\n===");
  assert.equal(new World(Rulebook.load(folder), 1).respond({ on: "Start" }).speaker, "Mae");
});

test("content that nests or recurses without end is an error, and the engine goes on", () => {
  for (const yaml of ["[".repeat(100_000), `rules: [{when: "${"(".repeat(100_000)}"}]`, `rules: [{script: "${"(".repeat(50_000)}"}]`]) {
    assert.throws(() => Rulebook.fromYaml(yaml), ({ diagnostics }) => diagnostics.length > 0);
  }
  const deep = `fn down(n) { ${"1 + (".repeat(8)}down(n + 1)${")".repeat(8)} }`;
  const world = new World(Rulebook.fromFiles({ "a.rhai": deep, "a.yaml": "rules: [{say: '{= down(0)}'}]" }), 1);
  const faults = [];
  world.onNote = (text) => faults.push(text);
  assert.deepEqual([world.respond({}).rule, faults.length], [null, 1]);
  assert.match(world.dispatch("[".repeat(100_000)), /^{"error"/);
});

test("a world outlives its rulebook, and what is freed says so", () => {
  const rulebook = Rulebook.fromYaml("rules: [{say: Hi.}]");
  const world = new World(rulebook, 1);
  [1, 2].forEach(() => rulebook.free());
  assert.equal(world.respond({}).say, "Hi.");
  assert.throws(() => world.reload(rulebook), refused(/rulebook has been freed/));
  [1, 2].forEach(() => world.free());
  assert.throws(() => world.tick(1), refused(/world has been freed/));
});

test("the manual's page shows its line in Chromium", async () => {
  const files = Object.fromEntries(["index.html", "gate.yaml"].map((name) => [name, readFileSync(name)]));
  const shown = await inBrowser(files, (page) => page.locator("p:not(:empty)").textContent());
  assert.equal(shown, "Halt, Wren. The toll is two coins.");
});

test("a function works out a fact, and whatever goes wrong in it is a fault", () => {
  const rules = `
facts: {nearest: {type: text, args: [range, awake], set_by: function}}
rules: [{on: look, when: 'has nearest(2.5, true)', say: 'I see {nearest(2.5, true)}.'}, {on: look, say: Nothing.}]`;
  const [world, faults] = [new World(Rulebook.fromYaml(rules), 1), []];
  world.onNote = (text) => faults.push(text);
  const look = (answer) => (world.setFunction("nearest", answer), world.peek({ on: "look", who: "Zoë" }).say);
  assert.equal(look((...args) => JSON.stringify(args)), 'I see ["Zoë",2.5,true].');
  assert.equal(look(() => null), "Nothing.");
  assert.deepEqual(faults, []);
  const slips = [
    [() => null.x, /TypeError/], [async () => "rat", /async/], [() => world.save(), /cannot call the world/],
    [() => world.free(), /cannot free/], [() => { throw Object.create(null); }, /it threw/],
  ];
  for (const [slip, cause] of slips) {
    assert.equal(look(slip), "Nothing.");
    assert.match(faults.pop(), cause);
  }
  assert.throws(() => world.setFunction("farthest", () => 1), refused(/no function called/));
});
