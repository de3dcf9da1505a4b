// As bindings/replay/replay.rs.
import { readFileSync, writeFileSync } from "node:fs";
import { init, Rulebook, World } from "quipwright";

const [rules, saveOut, saveIn] = process.argv.slice(2);
await init();
const world = new World(Rulebook.load(rules), 2012);
if (saveIn) world.load(readFileSync(saveIn, "utf8"));
for (const request of readFileSync(0, "utf8").trimEnd().split("\n")) console.log(world.dispatch(request));
writeFileSync(saveOut, world.save());
