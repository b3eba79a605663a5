import * as builtIn from "./built-in.js";
import type { Provider } from "./provider.js";

/** Lists show these first, and a run that names no agent takes the first that is installed. The rest follow. */
const preferred = ["claude", "codex", "gemini", "opencode", "grok", "cursor"];

const rank = ({ name }: Provider): number => (preferred.includes(name) ? preferred.indexOf(name) : preferred.length);

export const builtInProviders: readonly Provider[] = Object.values(builtIn).sort((a, b) => rank(a) - rank(b));
