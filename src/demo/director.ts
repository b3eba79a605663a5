// Sets the demo's stage: a throwaway repository, two scripted agents and the operator's first message.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { LaunchInput } from "../commands/rooms.js";
import type { RunInput } from "../commands/runs.js";
import type { Progress } from "../plans/runs.js";
import type { Message } from "../room/types.js";
import { roomFolder } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { askRoom } from "../shared/socket/connection.js";
import type { ServerOptions } from "../shared/socket/protocol.js";
import { messageText } from "../shared/texts/message-text.js";
import { approval, startingFiles } from "./story.js";

const playSecondsMax = 100;

interface Demo {
  readonly options: ServerOptions;
  readonly wishes: LaunchInput["wishes"];
  /** The same agents and task, for `demo --plan`. */
  readonly run: RunInput;
  begin(): Promise<unknown>;
}

export function prepareDemo(namedRoom: string | undefined, isWatched: boolean): Demo {
  if (namedRoom !== undefined && existsSync(roomFolder(namedRoom))) {
    throw new Refusal(
      `Room ${namedRoom} exists, and the demo deletes its room at the end. Leave -r out, or choose a new name.`,
    );
  }
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "demo-")));
  for (const [name, text] of Object.entries(startingFiles)) writeFileSync(join(cwd, name), text);
  // The story needs no git, so a machine without it gets a plain folder.
  for (const args of [
    ["init", "--quiet"],
    ["add", "."],
  ])
    spawnSync("git", args, { cwd, env: { PATH: process.env.PATH } });
  const room = namedRoom ?? basename(cwd).toLowerCase();
  const pace = isWatched ? "slowly" : "at-once";
  const cast = { agents: ["scripted:writer", "scripted:reviewer"], args: [`writer=${pace}`, `reviewer=${pace}`] };
  return {
    options: { room, cwd, isDemo: true },
    wishes: { ...cast, dir: [`writer=${cwd}`, `reviewer=${cwd}`] },
    run: { ...cast, task: "Add a greeting.", plan: "review", dir: cwd, timeout: "5m" },
    begin: () => askRoom(room, "say", { text: "@writer add a greeting" }),
  };
}

/** Plays the story with nobody watching, ends the room, and returns the transcript. */
export async function playDemo({ options: { room }, begin }: Demo): Promise<string> {
  try {
    await begin();
    const { messages: answers } = await askRoom<{ messages: Message[] }>(room, "inbox", { wait: playSecondsMax });
    const { messages } = await askRoom<{ messages: Message[] }>(room, "history", {});
    if (!answers.some(({ text }) => text.includes(approval))) {
      throw new Refusal(`The demo did not reach its end. Run it in a terminal to see why. Last: ${messages[0]?.text}`);
    }
    const heading = "agentmux demo: two scripted agents (no model) in real panes, with the real wake, MCP and stick.";
    return [heading, ...messages.toReversed().map(messageText)].join("\n\n");
  } finally {
    await askRoom(room, "down", {});
  }
}

/** As `playDemo`, for the run that has been started. */
export async function playRun({ options: { room } }: Demo): Promise<string> {
  try {
    const lines = ["agentmux demo: a plan with two scripted agents (no model). The edits and the tests are real.", ""];
    for (let after = 0; ; ) {
      const { state, summary, next, ...progress } = await askRoom<Progress>(room, "runs progress", { id: 1, after });
      lines.push(...progress.lines);
      after = next;
      if (state === "succeeded") return [...lines, summary].join("\n");
      if (state !== "running") throw new Refusal(`The demo did not reach its end. ${summary}`);
    }
  } finally {
    await askRoom(room, "down", {});
  }
}
