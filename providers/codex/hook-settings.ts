// Codex runs a hook only if its settings also hold the hook's hash. Otherwise it stops at a review dialog.
import { createHash } from "node:crypto";
import { hookSecondsMax } from "../connection.js";

/** Codex allows no more than this for the hooks that it runs while stopping. */
const partingSecondsMax = 3;

const timeouts = {
  SessionStart: hookSecondsMax,
  UserPromptSubmit: hookSecondsMax,
  PreToolUse: hookSecondsMax,
  PermissionRequest: hookSecondsMax,
  PostToolUse: hookSecondsMax,
  PostCompact: hookSecondsMax,
  Stop: hookSecondsMax,
  Interrupt: partingSecondsMax,
  SessionEnd: partingSecondsMax,
};

/** `key=value` settings, in TOML, that run `command` on every event and trust nothing else. */
export function hookSettings(command: string): string[] {
  const hooks = Object.entries(timeouts).map(([event, timeout]) => {
    const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    // The keys are in sorted order, as Codex hashes them.
    const identity = { event_name: name, hooks: [{ async: false, command, timeout, type: "command" }] };
    const hash = createHash("sha256").update(JSON.stringify(identity)).digest("hex");
    return {
      setting: `hooks.${event}=[{hooks=[{type="command",command=${JSON.stringify(command)},timeout=${timeout}}]}]`,
      trust: `"/<session-flags>/config.toml:${name}:0:0"={trusted_hash="sha256:${hash}"}`,
    };
  });
  return [...hooks.map((hook) => hook.setting), `hooks.state={${hooks.map((hook) => hook.trust).join(",")}}`];
}
