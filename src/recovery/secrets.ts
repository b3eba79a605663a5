// Keeps keys and passwords among an agent's own variables off the disk.
import type { Env } from "../shared/socket/protocol.js";
import type { SavedAgent } from "./saved-room.js";

const secretName =
  /KEY|TOKEN(?!S)|SECRET|PASSW|PASSPHRASE|CREDENTIAL|AUTH|TICKET|COOKIE|HEADER|(^|_)(PAT|PASS|PWD)($|_)/i;
const addressWithLogin = /:\/\/[^/\s]+@/;

/** `--env KEY=$WORK_KEY` is stored as "KEY is whatever WORK_KEY is". */
export function withoutSecrets(own: Env, room: Env): Pick<SavedAgent, "env" | "secrets"> {
  const env: Record<string, string> = {};
  const secrets: Record<string, string | null> = {};
  for (const [name, value] of Object.entries(own)) {
    const sources = Object.keys(room).filter((source) => room[source] === value);
    const isSecret = [name, ...sources].some((each) => secretName.test(each)) || addressWithLogin.test(value);
    // An empty value only switches a key off.
    if (isSecret && value !== "") secrets[name] = sources.includes(name) ? name : (sources[0] ?? null);
    else env[name] = value;
  }
  return { env, secrets };
}

/** `handed` are the values that the server before a restart passed on in memory. */
export function withSecrets(
  { env, secrets = {} }: SavedAgent,
  room: Env,
  handed: Env = {},
): { env: Env; lacking: string[] } {
  const found = { ...env };
  const lacking: string[] = [];
  for (const [name, source] of Object.entries(secrets)) {
    const value = handed[name] ?? (source === null ? undefined : room[source]);
    if (value === undefined) lacking.push(name);
    else found[name] = value;
  }
  return { env: found, lacking };
}
