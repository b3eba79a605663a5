// Every command, under its heading in help. Each file exports its own in order.

import { capabilityCommands } from "./capabilities.js";
import { channelCommands } from "./channels.js";
import type { Command } from "./command.js";
import { dataCommands } from "./data.js";
import { deliveryCommands } from "./deliveries.js";
import { eventCommands } from "./events.js";
import { examplesFor } from "./examples.js";
import { helpCommands } from "./help.js";
import { layoutCommands } from "./layout.js";
import { memberCommands } from "./members.js";
import { messageCommands } from "./messages.js";
import { noteCommands } from "./notes.js";
import { paneCommands } from "./panes.js";
import { peopleCommands } from "./people.js";
import { planCommands } from "./plans.js";
import { reminderCommands } from "./reminders.js";
import { roomCommands } from "./rooms.js";
import { runCommands } from "./runs.js";
import { screenCommands } from "./screen.js";
import { searchCommands } from "./search.js";
import { settingsCommands } from "./settings.js";
import { setupCommands } from "./setup.js";
import { sharingCommands } from "./sharing.js";
import { shellCommands } from "./shell.js";
import { steeringCommands } from "./steering.js";
import { stickCommands } from "./stick.js";
import { taskCommands } from "./tasks.js";
import { threadCommands } from "./threads.js";
import { turnCommands } from "./turns.js";
import { windowCommands } from "./windows.js";
import { workerCommands } from "./workers.js";
import { worktreeCommands } from "./worktrees.js";

const groups: Readonly<Record<string, readonly Command[]>> = {
  Rooms: roomCommands,
  "Messages and the stick": [...messageCommands, ...stickCommands],
  "Threads and direct messages": threadCommands,
  Channels: channelCommands,
  Deliveries: deliveryCommands,
  Members: memberCommands,
  "Invites and teammates": peopleCommands,
  "The page and sharing": sharingCommands,
  Tasks: taskCommands,
  "Reminders and capabilities": [...reminderCommands, ...capabilityCommands],
  Memory: [...searchCommands, ...noteCommands, ...eventCommands],
  Turns: turnCommands,
  "Worktrees and finishing": worktreeCommands,
  "Plans and runs": [...runCommands, ...planCommands],
  "Coordinators and workers": workerCommands,
  "Steering agents": steeringCommands,
  Panes: paneCommands,
  "Layout and windows": [...layoutCommands, ...windowCommands],
  "At an attached terminal": screenCommands,
  Settings: settingsCommands,
  "A room's data": dataCommands,
  "Setup and help": [...setupCommands, ...shellCommands, ...helpCommands],
};

const names = Object.values(groups).flatMap((members) => members.map(({ name }) => name));

/** In the order that help lists them. */
export const commands: readonly Command[] = Object.entries(groups).flatMap(([group, members]) =>
  members.map((member) => ({ ...member, group, examples: examplesFor(member.name, names) })),
);
