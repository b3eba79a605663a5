// The operator's hand on the agents. Each command reports what really happened.
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { Agent } from "../agents/agent.js";
import { Refusal } from "../shared/refusal.js";
import { clockTime, table } from "../shared/text.js";
import { defineCommand, forOperator, type ServerContext } from "./command.js";
import { nothing } from "./fields.js";

const agent = z.string().optional().meta({ description: "Default: the focused agent." });
const agentOrAll = z.strictObject({ agent: z.string().optional().meta({ description: "Default: all agents." }) });
const interruptMsMax = 5000;
/** Two Esc in one write would be read as Alt-Esc. */
const keyGapMs = 150;

function agentIn({ ui }: ServerContext, name: string | undefined): Agent {
  const seat = ui.seatFor(name);
  if (seat.agent) return seat.agent;
  throw new Refusal(
    seat.provider
      ? `${seat.name} has exited. Start it again with: respawn ${seat.name}`
      : `${seat.name} runs no agent. Name one.`,
  );
}

const interrupt = defineCommand({
  ...forOperator,
  name: "interrupt",
  summary: "Stop an agent's running turn. Its CLI stays open.",
  positional: "[agent]",
  input: z.strictObject({ agent }),
  async run(context, { agent: name }) {
    const { tracker, provider } = agentIn(context, name);
    const seat = context.ui.seatFor(name);
    const wasWorking = tracker.look().state === "working";
    for (const [index, key] of provider.keys.interrupt.entries()) {
      if (index > 0) await sleep(keyGapMs);
      // At an idle prompt the same key can rewind the conversation or close the CLI.
      if (seat.agent && tracker.look().state === "working") seat.type(key);
    }
    await context.team.until(seat, () => seat.state !== "working", interruptMsMax, context.signal);
    if (seat.state === "working")
      throw new Refusal(`${seat.name} got its interrupt key and is still working. Look at its pane.`);
    return { agent: seat.name, wasWorking, state: seat.state };
  },
  show: ({ agent, wasWorking, state }) =>
    wasWorking
      ? `Interrupted ${agent}. Its state is now ${state}.`
      : `${agent} was not working (${state}), so no key was sent.`,
});

const wake = defineCommand({
  ...forOperator,
  name: "wake",
  summary: "Send an agent its wake now: after a failure or a limit, or on a screen that no rule knows.",
  positional: "[agent]",
  input: z.strictObject({ agent }),
  async run(context, { agent: name }) {
    const { waker, member } = agentIn(context, name);
    return { agent: member.name, heldBecause: (await waker.wakeNow()) ?? null };
  },
  show: ({ agent, heldBecause }) =>
    heldBecause ? `${agent} ${heldBecause}, so the wake waits.` : `Typed a wake for ${agent}.`,
});

const pause = defineCommand({
  ...forOperator,
  name: "pause",
  summary: "Stop waking an agent, or all. Running turns go on, and mail is kept.",
  positional: "[agent]",
  input: agentOrAll,
  async run(context, { agent: name }) {
    const agents = name ? [agentIn(context, name)] : context.team.agents;
    await context.room.pause(name ? agents[0]!.member.id : undefined);
    const namesOf = (some: Agent[]): string[] => some.map(({ member }) => member.name);
    return { paused: namesOf(agents), working: namesOf(agents.filter(({ verdict }) => verdict.state === "working")) };
  },
  show: ({ paused, working }) =>
    `Paused: ${paused.join(", ") || "nobody"}.${working.length > 0 ? ` Still working: ${working.join(", ")}; interrupt stops a turn.` : ""}`,
});

const resume = defineCommand({
  ...forOperator,
  name: "resume",
  summary: "Go on waking after a pause or the brake.",
  positional: "[agent]",
  input: agentOrAll,
  async run(context, { agent: name }) {
    const agents = name ? [agentIn(context, name)] : context.team.agents;
    const withMail = agents.filter(({ waker }) => waker.hold).map(({ member }) => member.name);
    await context.room.resume(name ? agents[0]!.member.id : undefined);
    return { resumed: agents.map(({ member }) => member.name), withMail };
  },
  show: ({ resumed, withMail }) =>
    `Waking goes on for ${resumed.join(", ") || "nobody"}. ${withMail.length > 0 ? `Mail waits for ${withMail.join(", ")}.` : "No mail was held."}`,
});

const attention = defineCommand({
  ...forOperator,
  name: "attention",
  summary: "List who needs you, oldest first.",
  input: nothing,
  run: ({ team }) => ({
    needs: team.needy.map(({ name, need }) => ({
      pane: name,
      kind: need!.kind,
      text: need!.text,
      since: new Date(need!.since).toISOString(),
    })),
  }),
  show: ({ needs }) =>
    table(needs.map(({ since, pane, text }) => [clockTime(since), pane, text])) || "Nobody needs you.",
});

const attend = defineCommand({
  ...forOperator,
  name: "attend",
  summary: "Go to the next pane that needs you, and back to where you were after the last.",
  input: nothing,
  run: ({ ui }) => ({ note: ui.attention.goToNext() }),
  show: ({ note }) => note,
});

export const steeringCommands = [attention, attend, interrupt, wake, pause, resume];
