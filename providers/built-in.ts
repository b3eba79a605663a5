// One line for each provider.
export { antigravity } from "./antigravity/index.js";
export { claude } from "./claude/index.js";
export { codex } from "./codex/index.js";
export { cursor } from "./cursor/index.js";
export { gemini } from "./gemini/index.js";
export { grok } from "./grok/index.js";
export { opencode } from "./opencode/index.js";
