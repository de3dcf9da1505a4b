// Has the browser's Back and Forward move between the studio's own screens.
import { open } from "./actions.js";
import { look, state } from "./state.js";

/** @typedef {{world: string | null, tab: typeof state.tab, event: string, conversation: string | null}} Screen */

/** While it goes back, the screens that it passes through are not new ones. */
let isReturning = false;

/** Adds the present screen to the browser's history, unless it is there. */
export function noteScreen() {
  const { project, status, tab, mapped } = state;
  if (isReturning || !status) return;
  const isMap = tab === "map";
  /** @type {Screen} */
  const screen = { world: project?.name ?? null, tab, event: isMap ? mapped.event : "", conversation: isMap ? mapped.conversation : null };
  if (JSON.stringify(screen) !== JSON.stringify(history.state)) history[history.state ? "pushState" : "replaceState"](screen, "");
}

/** @param {Screen} screen */
export async function returnTo({ world, tab, event, conversation }) {
  isReturning = true;
  if (state.status?.has_gallery && world !== (state.project?.name ?? null)) await open(state.examples.find(({ name }) => name === world));
  await look({ tab, mapped: { ...state.mapped, event, conversation, page: 0, who: null } });
  isReturning = false;
}
