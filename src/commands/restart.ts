import * as z from "zod";
import { askFirst } from "../shared/question.js";
import { Refusal } from "../shared/refusal.js";
import { table } from "../shared/text.js";
import { defineCommand, forOperator } from "./command.js";
import { text, yes } from "./fields.js";

const restartInput = z.strictObject({
  yes,
  package: text("FOLDER", "The agentmux to move to. Default: the one that you run this with."),
  node: text("FILE", "The Node to run it with."),
});
export type RestartInput = z.output<typeof restartInput>;

export interface Restarted {
  readonly room: string;
  /** The server that ended. */
  readonly pid: number;
  readonly version: string;
  /** Panes that did not start, each as a sentence. */
  readonly waiting?: readonly string[];
}

export const restart = defineCommand({
  ...forOperator,
  name: "restart",
  summary:
    "Move the room to the installed version. Agents resume their conversations, and terminals attach again. In a terminal it asks first if work is under way.",
  input: restartInput,
  async run({ server, team, ask, cwd }, { yes, package: folder, node }): Promise<Restarted> {
    if (team.seats.length === 0)
      throw new Refusal("No pane is open, so there is nothing to resume. Run down, then up.");
    const successor = await server.successor({ folder, node }, cwd);
    const rows = team.seats.flatMap(({ name, state, provider, occupant, pane }) => {
      if (state === "exited") return [];
      if (provider) return ["working", "blocked", "draft"].includes(state) ? [[`  ${name}`, state]] : [];
      const isBusy = occupant.kind === "command" || pane.foregroundGroup() !== pane.pid;
      return isBusy ? [[`  ${name}`, "runs a command, which is not run again unasked"]] : [];
    });
    const title = `Restart room ${team.site.name} with agentmux ${successor.version}?`;
    if (!yes && rows.length > 0) await askFirst(ask, { title, text: `This work is cut off:\n${table(rows)}` });
    await successor.start();
    return { room: team.site.name, pid: process.pid, version: successor.version };
  },
  show: ({ room, version, waiting = [] }) => [`Room ${room} runs agentmux ${version}.`, ...waiting].join("\n"),
});
