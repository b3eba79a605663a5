import manifest from "../../package.json" with { type: "json" };

export const { version } = manifest;
/** The last version that changed what crosses the link to a joined machine. Both ends must have the same. */
export const linkVersion = "0.2.0";

export function isOlder(one: string, other: string): boolean {
  // The mark sorts after a dash, which puts a release after its own pre-releases.
  return `${one}~`.localeCompare(`${other}~`, "en", { numeric: true }) < 0;
}

/** Names the older side, and the step that ends no agent unasked. Undefined if they are the same. */
export function versionGap(server: string, client: string): string | undefined {
  if (server === client) return undefined;
  return isOlder(server, client)
    ? `The room runs agentmux ${server}, which is older than the installed ${client}. Move it when it suits you: agentmux restart`
    : `This agentmux is ${client}, which is older than the room's ${server}. Upgrade it, or check your PATH.`;
}
