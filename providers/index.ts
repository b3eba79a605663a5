import { claude } from "./claude/index.js";
import { codex } from "./codex/index.js";
import type { Provider } from "./provider.js";

export const builtInProviders: readonly Provider[] = [claude, codex];
