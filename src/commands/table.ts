import { capabilityCommands } from "./capabilities.js";
import { channelCommands } from "./channels.js";
import type { Command } from "./command.js";
import { dataCommands } from "./data.js";
import { deliveryCommands } from "./deliveries.js";
import { examplesFor } from "./examples.js";
import { command, help } from "./help.js";
import { inbox } from "./inbox.js";
import { join } from "./join.js";
import { focus, layoutSet, resize, swap, toggleConsole, zoom } from "./layout.js";
import { memberCommands, who } from "./members.js";
import { memoryCommands } from "./memory.js";
import { ack, history, say } from "./messages.js";
import { add, capture, close, press, rename, respawn, split, type, wait } from "./panes.js";
import { peopleCommands } from "./people.js";
import { planCommands } from "./plans.js";
import { reminderCommands } from "./reminders.js";
import { restart } from "./restart.js";
import { attach, demo, detach, down, launch, ls, status, up } from "./rooms.js";
import {
  choose,
  compose,
  confirm,
  copyMode,
  diffView,
  handOver,
  keys,
  paste,
  prompt,
  redraw,
  switchRoom,
} from "./screen.js";
import { configShow, init, layoutSave, trust } from "./settings.js";
import {
  detect,
  doctor,
  enlist,
  exec,
  health,
  host,
  install,
  instructionsEdit,
  instructionsShow,
  mcp,
  record,
  uninstall,
} from "./setup.js";
import { sharingCommands } from "./sharing.js";
import { completion, man } from "./shell.js";
import { attend, attention, interrupt, pause, resume, wake } from "./steering.js";
import { stickDecline, stickNext, stickPass, stickTake } from "./stick.js";
import { taskCommands } from "./tasks.js";
import { threadCommands } from "./threads.js";
import { diff, turns, undo } from "./turns.js";
import * as windows from "./windows.js";
import { workerCommands } from "./workers.js";
import { merge, review, worktreeList, worktreeRemove } from "./worktrees.js";

const groups: Readonly<Record<string, readonly Command[]>> = {
  Rooms: [up, join, launch, attach, detach, ls, status, restart, down, demo],
  "Messages and the stick": [say, inbox, ack, history, who, stickTake, stickPass, stickDecline, stickNext],
  "Threads and direct messages": threadCommands,
  Channels: channelCommands,
  Deliveries: deliveryCommands,
  Members: memberCommands,
  "Invites and teammates": peopleCommands,
  "The page and sharing": sharingCommands,
  Tasks: taskCommands,
  "Reminders and capabilities": [...reminderCommands, ...capabilityCommands],
  Memory: memoryCommands,
  Turns: [turns, diff, undo],
  "Worktrees and finishing": [worktreeList, worktreeRemove, review, merge],
  "Plans and runs": planCommands,
  "Coordinators and workers": workerCommands,
  "Steering agents": [attention, attend, interrupt, wake, pause, resume],
  Panes: [add, split, close, respawn, rename, capture, type, press, wait],
  "Layout and windows": [focus, zoom, resize, swap, layoutSet, layoutSave, toggleConsole, ...Object.values(windows)],
  "At an attached terminal": [
    copyMode,
    diffView,
    paste,
    compose,
    handOver,
    prompt,
    confirm,
    choose,
    switchRoom,
    redraw,
    keys,
  ],
  Settings: [init, trust, configShow],
  "A room's data": dataCommands,
  "Setup and help": [
    doctor,
    health,
    install,
    uninstall,
    instructionsShow,
    instructionsEdit,
    exec,
    host,
    mcp,
    enlist,
    record,
    detect,
    completion,
    man,
    help,
    command,
  ],
};

const names = Object.values(groups).flatMap((members) => members.map(({ name }) => name));

/** In the order that help lists them. */
export const commands: readonly Command[] = Object.entries(groups).flatMap(([group, members]) =>
  members.map((member) => ({ ...member, group, examples: examplesFor(member.name, names) })),
);
