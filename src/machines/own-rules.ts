// The rules that a joined machine does not just pass on to the room.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { hookSecondsMax } from "../../providers/connection.js";
import type { Saying } from "../room/conversation/saying.js";
import type { HandOver } from "../room/mail/receipts.js";
import type { Joining } from "../room/members/presence.js";
import type { RuleName } from "../room/rules.js";
import type { Claim } from "../room/stick/claims.js";
import type { CallKey } from "../room/storage/idempotency.js";
import type { Letter } from "../room/types.js";
import type { Worktree } from "../room/worktrees/worktrees.js";
import { within } from "../shared/flow/within.js";
import { Moot, Refusal } from "../shared/refusal.js";
import type { FarRoom } from "./far-room.js";

type OwnRules = Partial<Record<RuleName, (input: never, key: CallKey | undefined) => unknown>>;

/** A CLI lets an edit through if its hook runs out of time. The guard asks twice, and waits for a snapshot between. */
const claimMsMax = (hookSecondsMax * 1000) / 4;

const skip = (): void => {};

/** The machine that serves the room does these for all of it. */
const needless: OwnRules = {
  fact: skip,
  setOffline: skip,
  missWorkers: skip,
  indexMessages: () => false,
  nextDueAt: () => null,
  damage: () => null,
  runIds: () => [],
};

export function ownRules(far: FarRoom): OwnRules {
  return {
    ...needless,
    ...checkoutRules(far),
    ...outageRules(far),
    setFact: (fact: { name: string }) => (fact.name === "port" ? undefined : far.call("setFact", fact)),
    // The person queues like any member.
    takeAt: (_, key) => far.call("take", far.person.id, key),
    say({ files = [], ...saying }: Saying, key) {
      const encoded = files.map(({ name, content }) => ({ name, base64: Buffer.from(content).toString("base64") }));
      return far.call("say", { ...saying, files: encoded }, key);
    },
    vacate() {
      far.link.beginLeaving();
      return far.call("vacate");
    },
  };
}

/** The machine keeps its own lists of checkouts and worktrees, so that the room can name no other folder. */
function checkoutRules(far: FarRoom): OwnRules {
  return {
    open: (checkout: string) => far.open(checkout),
    join: (joining: Joining) => far.call("join", { ...joining, checkout: far.adopt(joining.checkout) }),
    worktrees: () => far.membership.worktrees,
    addWorktree(tree: Worktree) {
      for (const checkout of [tree.origin, tree.path]) far.adopt(checkout);
      far.keep({ worktrees: [...far.membership.worktrees, tree] });
    },
    forgetWorktree(path: string) {
      far.keep({ worktrees: far.membership.worktrees.filter((tree) => tree.path !== path) });
      return far.call("forgetWorktree", path);
    },
  };
}

/** Hooks, the screen, `status` and a pane's closing need these, so they do not wait for the end of an outage. */
function outageRules(far: FarRoom): OwnRules {
  const unlessDown = (name: RuleName, standIn?: unknown) => (input: unknown) =>
    far.link.unlessDown(far.call(name, input), standIn);
  /** Whatever changes it during the outage comes with an event afterwards. */
  const lastKnown = (name: RuleName) => {
    let known: unknown = [];
    return async () => {
      if (!far.link.outage) known = await far.link.unlessDown(far.call(name), known);
      return known;
    };
  };
  const putOff = new Set<number>();
  return {
    claim: (asked: Claim) => claim(far, asked, putOff),
    handOver: (request: HandOver) => (far.link.outage ? { letters: [], remaining: 0 } : handOver(far, request)),
    async recap(member: number) {
      const recap = !far.link.outage && (await unlessDown("recap")(member));
      if (recap) return recap;
      throw new Moot("The link to the room is down. Ask again when it is back.");
    },
    rest: unlessDown("rest", []),
    postAnswer: unlessDown("postAnswer"),
    capabilities: unlessDown("capabilities", []),
    // The room may have removed the member first.
    leave: (member: number) =>
      unlessDown("leave")(member).catch((error) => error instanceof Moot || Promise.reject(error)),
    sticks: lastKnown("sticks"),
    members: lastKnown("members"),
  };
}

/** Only the room knows who holds the stick, so without its word nothing is written. `putOff` has those who wait for it. */
async function claim(far: FarRoom, asked: Claim, putOff: Set<number>): Promise<unknown> {
  const { member, paths } = asked;
  const outcome = far.link.outage ? undefined : await within(claimMsMax, far.link.unlessDown(far.call("claim", asked)));
  if (outcome) return outcome;
  if (paths.length === 0) return { mayWrite: true, turn: null };
  if (far.link.outage?.isFinal) throw new Refusal(far.link.outage.message);
  if (!putOff.has(member)) {
    putOff.add(member);
    far
      .call("remind", { member, text: "The link to the room is back. Go on with the edit that was refused." })
      .catch(console.error)
      .finally(() => putOff.delete(member));
  }
  throw new Refusal("The link to the room is down. You are woken when it is back.");
}

/** Attached files come along, so that the agent finds them on its own disk. */
async function handOver(far: FarRoom, request: HandOver): Promise<{ letters: Letter[]; remaining: number }> {
  const { letters, remaining } = (await far.call("handOver", request)) as { letters: Letter[]; remaining: number };
  const withFiles = async (letter: Letter): Promise<Letter> => {
    const fetched = letter.attachments?.map(async (file, place) => {
      const path = await download(far, letter.id, place, file.name).catch(() => "no path: it could not be fetched");
      return { ...file, path };
    });
    return fetched ? { ...letter, attachments: await Promise.all(fetched) } : letter;
  };
  return { letters: await Promise.all(letters.map(withFiles)), remaining };
}

async function download(far: FarRoom, message: number, place: number, name: string): Promise<string> {
  const folder = join(far.folder, "attachments");
  const path = join(folder, `${message}-${place}${/\.[a-z0-9]{1,10}$/i.exec(name)?.[0] ?? ""}`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(path, `${await far.call("attachment", { message, place })}`, { encoding: "base64", mode: 0o600 });
  return path;
}
