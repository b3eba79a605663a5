// Makes a command safe to repeat: it runs again, and each rule that took effect before gives its first answer.
import { createHash } from "node:crypto";
import type { Command, ServerContext } from "../commands/command.js";
import type { Room } from "../room/rules.js";

export function roomWithKey({ server, caller }: ServerContext, command: Command, input: object, key: string): Room {
  const fingerprint = createHash("sha256")
    .update(JSON.stringify([command.name, input]))
    .digest("base64");
  const calls = new Map<string, number>();
  return server.thread.keyed((rule) => {
    calls.set(rule, (calls.get(rule) ?? 0) + 1);
    return { member: caller.member.id, key, step: `${rule} ${calls.get(rule)}`, fingerprint };
  });
}
