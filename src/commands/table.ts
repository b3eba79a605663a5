import type { Command } from "./command.js";
import { command, help } from "./help.js";
import { inbox } from "./inbox.js";
import { focus, layoutSet, resize, swap, toggleConsole, zoom } from "./layout.js";
import { ack, history, say, who } from "./messages.js";
import { add, capture, close, press, rename, respawn, split, type, wait } from "./panes.js";
import { attach, demo, detach, down, launch, ls, status, up } from "./rooms.js";
import { choose, compose, confirm, copyMode, handOver, keys, paste, prompt, redraw, switchRoom } from "./screen.js";
import * as setup from "./setup.js";
import { attend, attention, interrupt, pause, resume, wake } from "./steering.js";
import { stickPass, stickTake } from "./stick.js";
import * as windows from "./windows.js";

/** In the order that help lists them. */
export const commands: readonly Command[] = [
  ...[up, launch, attach, detach, ls, status, down, demo],
  ...[say, inbox, ack, history, who, stickTake, stickPass],
  ...[attention, attend, interrupt, wake, pause, resume],
  ...[add, split, close, respawn, rename, capture, type, press, wait],
  ...[focus, zoom, resize, swap, layoutSet, toggleConsole, ...Object.values(windows)],
  ...[copyMode, paste, compose, handOver, prompt, confirm, choose, switchRoom, redraw, keys],
  ...Object.values(setup),
  ...[help, command],
];
