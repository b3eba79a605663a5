import { fileURLToPath } from "node:url";
import manifest from "../../package.json" with { type: "json" };

export const { version } = manifest;

/** The programs that the build puts side by side in dist/. */
export function builtFile(
  name: "server.js" | "room.cjs" | "schemas.cjs" | "watcher.cjs" | "scripted-agent.js" | "agentmux.1",
): string {
  return fileURLToPath(new URL(name, import.meta.url));
}
