// This has to compile against the installed package, with none of Node's types.
import { type Happening, init, QuipError, Rulebook, World } from "quipwright";

await init();
const world = new World(Rulebook.fromYaml(""), 1n);
const answer = world.respond({ on: "greet", facts: { near: true, weapon: null } });
export const why: string | number = answer.rule === null ? answer.reason : answer.duration;
export const options = (happening: Happening) => (happening.kind === "choices" ? happening.choices.map(({ id }) => id) : []);
export const lines = (error: QuipError): number[] => error.diagnostics.map(({ line }) => line);

// @ts-expect-error A silence has no duration.
export const duration: number = answer.duration;
// @ts-expect-error A list is no fact.
world.set("mara", { bag: [] });
// @ts-expect-error The engine's memory is not public.
export const { owned } = Rulebook.fromYaml("");
