// The limits that users can meet. docs/limits.md lists them.

/** A long issue or stack trace is a tenth of this. Anything larger belongs in a file. */
export const messageBytesMax = 64 * 1024;
export const handoffTextMax = 8000;
export const artifactsMax = 100;
export const historyPageMax = 500;
export const memberNameMax = 32;
export const roomNameMax = 64;
/** Each pane costs a process and about a megabyte, and a window of 200x50 shows 32. */
export const panesMax = 128;
/** A request on the socket or over HTTP. Hooks carry whole files, and `type` may carry a paste. */
export const requestBytesMax = 32 << 20;
/** Below this, a status line, a border and a prompt do not fit. */
export const terminalSizeMin = { cols: 30, rows: 8 };
/** Wakes typed for one message before it is marked as failed. */
export const wakeAttemptsMax = 3;
/** With the briefing, this is what a CLI's start-up hook passes on whole. Longer instructions point to their files. */
export const instructionCharsMax = 6000;
/** These files are read at each wake. A larger one is left out. */
export const instructionFileBytesMax = 1 << 20;
/** What a hook hands to a model whole. The CLIs shorten more, so the rest waits in the inbox. */
export const hookCharsMax = 8000;
/** One call of `inbox` gives whole messages up to this size, and always at least one. */
export const inboxCharsMax = 32_000;
/** Claude Code moves a tool call to the background after 120 s. */
export const inboxWaitSecondsMax = 110;
/** Minutes of a busy agent. A recording stops growing here. */
export const recordingBytesMax = 64 << 20;
