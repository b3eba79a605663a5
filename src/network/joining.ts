// An invite's link. Reading it uses nothing up, so a chat's preview of it does no harm.
import { distance } from "fastest-levenshtein";
import { Hono } from "hono";
import * as z from "zod";
import type { Team } from "../agents/team.js";
import { checkedName, operatorName, systemName } from "../shared/names.js";
import { Refusal } from "../shared/refusal.js";
import { hashOf, newSecret } from "../shared/secrets.js";
import type { Assets } from "./assets.js";
import type { Call, Env } from "./context.js";
import type { Doorkeeper } from "./doorkeeper.js";
import { HttpRefusal } from "./http-refusal.js";
import { bodyUpTo, objectIn } from "./json.js";
import { skillPage } from "./skill.js";

export const joinInput = z.strictObject({
  name: z.string(),
  person: z.boolean().default(false).meta({ description: "A teammate, who can bring agents. Default: an agent." }),
  cookie: z.boolean().default(false).meta({ description: "Sign this browser in, and give no ticket." }),
});

const joinBytesMax = 4096;

/** A reader must not take a guest for the operator or for the room itself. */
export function guestName(spelling: string, team: Team): string {
  const name = checkedName(spelling.trim().normalize("NFKC"));
  const bare = name.normalize("NFD").replace(/[\p{M}_-]/gu, "");
  const mixesAlphabets = /\p{Script=Latin}/u.test(bare) && /[\p{Script=Cyrillic}\p{Script=Greek}]/u.test(bare);
  if (mixesAlphabets || [operatorName, systemName].some((word) => bare.startsWith(word) || distance(bare, word) <= 1))
    throw new Refusal(`The name "${name}" could be taken for another. Choose a plainer one.`, true);
  if (team.names.includes(name)) throw new Refusal(`The name "${name}" is taken. Choose another.`);
  return name;
}

export function joining(team: Team, doorkeeper: Doorkeeper, assets: Assets): Hono<Env> {
  const { room, name: roomName } = team.site;
  const dead = (): HttpRefusal =>
    new HttpRefusal(401, "This invite is unknown, used up, revoked or too old. Ask for a new one.");
  const checkOpen = async (c: Call, hash: string): Promise<void> => {
    if (!(await doorkeeper.attempt(c, hash, () => room.inviteWith(hash)))) throw dead();
  };
  return new Hono<Env>()
    .get("/:secret", async (c) => {
      if (c.req.header("accept")?.includes("text/html")) return assets.serve(c, "index.html");
      const secret = c.req.param("secret");
      await checkOpen(c, hashOf(secret));
      return c.body(skillPage(c.var.door, secret), 200, { "content-type": "text/markdown; charset=utf-8" });
    })
    .post("/:secret", bodyUpTo(joinBytesMax), async (c) => {
      const invite = hashOf(c.req.param("secret"));
      const body = await c.req.text();
      await checkOpen(c, invite);
      const input = joinInput.safeParse(objectIn(body)).data;
      if (!input) throw new HttpRefusal(400, 'Send {"name": "YOUR-NAME"}, and for a person also "person": true.');
      const ticket = newSecret();
      const newcomer = { name: guestName(input.name, team), hash: hashOf(ticket) };
      const guest = await room.acceptInvite({ ...newcomer, invite, isPerson: input.person });
      if (!guest) throw dead();
      if (input.cookie) await doorkeeper.signIn(c, guest.id);
      const { name, role, owner } = guest;
      return c.json({ room: roomName, name, role, owner, ...(!input.cookie && { ticket }) });
    });
}
