// As bindings/replay/replay.rs, in a page that fetches its rules.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { inBrowser } from "./browser.js";

const [rules, saveOut, saveIn] = process.argv.slice(2);
const isContent = (name) => /(?<!\.scene)\.yaml$|\.rhai$/.test(name);
const inFolder = () => readdirSync(rules, { recursive: true }).filter(isContent).sort().map((name) => `${rules}/${name}`);
const names = statSync(rules).isDirectory() ? inFolder() : [rules];
const files = { "blank.html": "", ...Object.fromEntries(names.map((name, at) => [`rules/${at}`, readFileSync(name)])) };
const given = { names, requests: readFileSync(0, "utf8").trimEnd().split("\n"), save: saveIn && readFileSync(saveIn, "utf8") };

const { replies, save } = await inBrowser(files, (page) =>
  page.evaluate(async ({ names, requests, save }) => {
    const { init, Rulebook, World } = await import("/node_modules/quipwright/dist/index.js");
    await init();
    const fetched = names.map(async (name, at) => [name, await (await fetch(`/rules/${at}`)).arrayBuffer()]);
    const world = new World(Rulebook.fromFiles(Object.fromEntries(await Promise.all(fetched))), 2012);
    if (save) world.load(save);
    return { replies: requests.map((request) => world.dispatch(request)), save: world.save() };
  }, given),
);
console.log(replies.join("\n"));
writeFileSync(saveOut, save);
