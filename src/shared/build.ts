import { fileURLToPath } from "node:url";

/** The folder of the package that this program was loaded from. */
export function packageFolder(): string {
  return fileURLToPath(new URL("..", import.meta.url));
}

/** The programs that the build puts side by side in dist/. */
export function builtFile(
  name: "server.js" | "room.cjs" | "schemas.cjs" | "watcher.cjs" | "scripted-agent.js" | "agentmux.1" | "web",
): string {
  return fileURLToPath(new URL(name, import.meta.url));
}
