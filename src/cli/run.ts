// The shell's half of a run: starting it, and following it to its end.
import { setTimeout as sleep } from "node:timers/promises";
import type { Followed, RunInput } from "../commands/runs.js";
import { planToRun } from "../plans/library.js";
import type { Progress } from "../plans/runs.js";
import { roomFlag } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { ask, askRoom, credentials, requireRoom } from "../shared/socket/connection.js";
import { oneLine, plainText } from "../shared/text.js";
import { askAtTerminal } from "./ask.js";
import { checkedTerminalSize, hasTerminal } from "./attach.js";
import type { Local } from "./local.js";
import { prepare } from "./project.js";

/** A server that dies again and again is not started for ever. */
const restartsMax = 5;
/** How long the room's next server is waited for. */
const comebackMsMax = 20_000;
const retryMs = 500;

/** With `--json`, stdout is for the result alone. */
function printer({ wantsJson }: Local): (lines: readonly string[]) => void {
  return (lines) => {
    for (const line of lines) (wantsJson ? console.error : console.log)(plainText(line));
  };
}

export async function run(local: Local, input: RunInput, isDetached: boolean): Promise<Followed> {
  const { room } = local;
  await planToRun(input.plan, process.cwd(), hasTerminal() ? askAtTerminal : undefined);
  const wishes = { agents: input.agents ?? [] };
  const wasRunning = await local.isRunning();
  const problem = wishes.agents.length > 0 ? await prepare(room, wasRunning, wishes, undefined) : undefined;
  if (problem) console.error(`agentmux: ${oneLine(problem, 1000)}`);
  // A pane cannot attach to its own room.
  const attaches = hasTerminal() && !isDetached && !local.wantsJson && credentials(room).ticket === undefined;
  const terminal = attaches ? checkedTerminalSize("add --detach") : undefined;
  const { run: id } = await local.launch({ run: { ...input, agents: input.agents && wishes.agents }, terminal });
  if (isDetached) return { room, id: id!, state: "running", summary: "" };
  if (attaches) return attend(local, id!);
  process.once("SIGINT", () => void askRoom(room, "runs cancel", { id }).catch(() => {}));
  const followed = await watch(local, id, restartsMax);
  if (wasRunning || followed.state === "stopped") return followed;
  return {
    ...followed,
    summary: `${followed.summary}\nThe room stays up. End it with: agentmux down ${roomFlag(room)}`,
  };
}

/** The operator may end the room, so the run's outcome is also fetched while the terminal is attached. */
async function attend(local: Local, id: number): Promise<Followed> {
  const { room } = local;
  const detached = new AbortController();
  let last: Followed = { room, id, state: "running", summary: "" };
  const follow = async (): Promise<void> => {
    for (let after = 0; !detached.signal.aborted; ) {
      const { state, summary, next } = await waitFor(room, { id, after, outlastsEnd: true }, detached.signal);
      if (next === after) return;
      [last, after] = [{ room, id, state, summary }, next];
    }
  };
  follow().catch(() => {});
  await local.attach(false).finally(() => detached.abort());
  const { state, summary } = await waitFor(room, { id, after: 0 }).catch(() => last);
  return { room, id, state, summary };
}

async function waitFor(room: string, input: object, signal?: AbortSignal): Promise<Progress> {
  const socket = await requireRoom(room);
  const hangUp = (): void => void socket.destroy();
  signal?.addEventListener("abort", hangUp);
  if (signal?.aborted) hangUp();
  return ask<Progress>(socket, room, "runs progress", input).finally(() => {
    signal?.removeEventListener("abort", hangUp);
    hangUp();
  });
}

/** A dying server may still take the connection, and hold the room's lock. */
async function bringBack(local: Local): Promise<void> {
  for (const deadline = Date.now() + comebackMsMax; ; await sleep(retryMs)) {
    try {
      return void (await local.launch({ onlyRestores: true }));
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** A room that goes down ends its runs first. So a server that is gone with the run open has crashed, and is started again. */
export async function watch(local: Local, given: number | undefined, restarts = 0): Promise<Followed> {
  const { room } = local;
  const print = printer(local);
  let suspendedAt: number | undefined;
  for (let [id, after] = [given, 0]; ; ) {
    const progress = await waitFor(room, { id, after }).catch(async (error) => {
      if (suspendedAt !== undefined) return undefined;
      if (restarts-- <= 0) throw error;
      print([`The server of room ${room} is gone, and is started again.`]);
      await bringBack(local);
      return undefined;
    });
    if (progress) {
      const { state, summary } = progress;
      print(progress.lines);
      [id, after] = [progress.id, progress.next];
      if (state !== "running" && state !== "suspended") return { room, id, state, summary };
      suspendedAt = state === "suspended" ? (suspendedAt ?? Date.now()) : undefined;
    }
    if (suspendedAt === undefined) continue;
    if (Date.now() > suspendedAt + comebackMsMax)
      throw new Refusal(`The room's server was ended. Run ${id} goes on after: agentmux up ${roomFlag(room)}`);
    await sleep(retryMs);
  }
}
