import { antigravity } from "./antigravity/index.js";
import { claude } from "./claude/index.js";
import { codex } from "./codex/index.js";
import { cursor } from "./cursor/index.js";
import { gemini } from "./gemini/index.js";
import { grok } from "./grok/index.js";
import { opencode } from "./opencode/index.js";
import type { Provider } from "./provider.js";

export const builtInProviders: readonly Provider[] = [claude, codex, gemini, opencode, grok, cursor, antigravity];
