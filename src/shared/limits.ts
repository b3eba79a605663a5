// The limits that users can meet. docs/limits.md lists them.
import { minuteMs } from "./durations.js";

/** A long issue or stack trace is a tenth of this. Anything larger belongs in a file. */
export const messageBytesMax = 64 * 1024;
export const handoffTextMax = 8000;
export const artifactsMax = 100;
export const historyPageMax = 500;
/** Drawing holds up the keys, so a longer line is shown as typed, and a longer block of code without colours. */
export const markdownLineCharsMax = 4000;
export const highlightedCharsMax = 16_000;
/** The page draws this much of a diff at once, and the rest on a click. */
export const pageDiffLinesMax = 1000;
export const channelsMax = 1000;
export const topicCharsMax = 250;
/** Counting stops here, so it costs the same in any room. The switcher shows 99+. */
export const unreadCountMax = 100;
export const attachmentBytesMax = 5 << 20;
export const attachmentsMax = 10;
export const editsMax = 100;
/** Different ones on one message. */
export const reactionsMax = 30;
/** What one call of `inbox`, or one hook, hands over. */
export const lettersPerCallMax = 10;
/** The earlier messages that a mention brings, the size of each, and that of all in one hand-over. */
export const contextMessagesMax = 5;
export const contextMessageCharsMax = 500;
export const contextBytesMax = 3000;
export const memberNameMax = 32;
export const roomNameMax = 64;
/** Each pane costs a process and about a megabyte, and a window of 200x50 shows 32. */
export const panesMax = 128;
/** A request on the socket or over HTTP. Hooks carry whole files, and `type` may carry a paste. */
export const requestBytesMax = 32 << 20;
/** A model makes a few calls a second at most. This is a script in a loop. */
export const callsPerMinuteMax = 12_000;
/** The longest message fits, with every character escaped. */
export const commandLineCharsMax = 200_000;
/** Any text or list that a member gives a command, unless the field has a limit of its own. The longest path fits. */
export const fieldCharsMax = 4096;
export const fieldItemsMax = 200;
/** At each door. Every pane's agent, hooks and scripts together keep a few open. */
export const connectionsMax = 2000;
/** Each is sent every frame. */
export const terminalsMax = 32;
/** A message to all is stored with a receipt for each. */
export const outsideMembersMax = 200;
export const invitesMax = 200;
export const inviteDaysMax = 90;
/** The address that `web` prints lies in a terminal's scrollback, so it soon stops working. */
export const codeMinutesMax = 10;
export const browserDaysMax = 30;
/** Signed in as one member. The oldest is signed out for the next. */
export const browsersMax = 20;
/** Wrong tickets, invites and codes from one address in a minute. */
export const failedAttemptsMax = 20;
/** The longest message fits, with every character escaped. Files go in a form. */
export const apiBodyBytesMax = 512 << 10;
export const uploadBytesPerHourMax = 200 << 20;
/** Streams and waiting calls. A page keeps two open. */
export const requestsPerMemberMax = 64;
/** At the shared address, so that one machine cannot take them all. */
export const connectionsPerAddressMax = 1000;
/** Events that wait for a reader, beyond what the system holds for it. */
export const unreadStreamBytesMax = 1 << 20;
export const discoveredMax = 200;
/** Enough for a project's secrets and local settings. What an install makes is for the set-up command. */
export const copiedFilesMax = 1000;
/** Commits or files in each list of `merge`'s question. Its JSON has them all. */
export const mergeListedMax = 200;
/** The diff view wraps a line up to here. More is generated code, and would fill the screen. */
export const diffLineCharsMax = 1000;
/** A hunk that is sent with a comment. At three bytes a character, the comment still fits the message. */
export const quotedHunkCharsMax = 16_000;
/** A task's title or criterion, a member's or a capability's description. Every reader of a list pays for these. */
export const lineCharsMax = 500;
/** A task's details or result, a vote's reason, a reminder. With the criteria, it all still fits one message. */
export const taskTextMax = 8000;
export const criteriaMax = 20;
export const taskNeedsMax = 100;
/** The board reads them all at each change. */
export const openTasksMax = 2000;
export const closedTasksShownMax = 100;
export const remindersPerMemberMax = 200;
/** Each repeat may cost a model turn. */
export const repeatSecondsMin = 60;
export const tagsPerMemberMax = 20;
/** A member's figures count its unread mail up to here, so that a backlog slows nothing. */
export const waitingCountedMax = 1000;
/** Each is a tool in every other agent's context. */
export const capabilitiesMax = 64;
export const schemaBytesMax = 16 * 1024;
/** A call's input, and its result. Each travels in one message. */
export const callBytesMax = 60 * 1024;
export const jsonDepthMax = 32;
/** An honest schema takes a few milliseconds. */
export const schemaCheckSecondsMax = 3;
export const pendingCallsMax = 50;
export const callTimeoutSeconds = 300;
export const callTimeoutSecondsMax = 86_400;
/** Some MCP clients give a tool up after 60 s. A later result comes as a message. */
export const modelWaitSeconds = 50;
/** Below this, a status line, a border and a prompt do not fit. */
export const terminalSizeMin = { cols: 30, rows: 8 };
/** Wakes typed for one message before it is marked as failed. */
export const wakeAttemptsMax = 3;
/** With the briefing, this is what a CLI's start-up hook passes on whole. Longer instructions point to their files. */
export const instructionCharsMax = 6000;
/** These files are read at each wake. A larger one is left out. */
export const instructionFileBytesMax = 1 << 20;
/** A settings file or a plan. People write these by hand, and read them before they trust them. */
export const settingsFileBytesMax = 256 << 10;
/** What a hook hands to a model whole. The CLIs shorten more, so the rest waits in the inbox. */
export const hookCharsMax = 8000;
/** One call of `inbox` gives whole messages up to this size, and always at least one. */
export const inboxCharsMax = 32_000;
/** Claude Code moves a tool call to the background after 120 s. */
export const inboxWaitSecondsMax = 110;
/** Minutes of a busy agent. A recording stops growing here. */
export const recordingBytesMax = 64 << 20;
/** No git command of ours should come near this. One that does is stopped. */
export const gitSecondsMax = 120;
/** Larger files are data or build output, and each version of one would be stored whole. */
export const snapshotFileBytesMax = 10 << 20;
/** Files that git has not seen before, in one snapshot. More is an install or a build that nothing ignores. */
export const newFilesMax = 20_000;
export const newBytesMax = 512 << 20;
/** A plain folder can be a whole disk, and the first edit of a turn waits for its listing. */
export const plainScanSecondsMax = 5;
/** A diff is read by a person or a model. */
export const patchBytesMax = 4 << 20;
/** The turns that keep their snapshots, per checkout. Older ones keep only their list of files. */
export const keptTurnsMax = 200;
export const keptDaysMax = 30;
/** Files named in a handoff or a notice. `diff` has them all. */
export const namedFilesMax = 20;
/** Each costs an inotify watch, of which a user may have as few as 8,192 or as many as a million. */
export const watchedFoldersMax = 20_000;
/** Turns that may go ahead of one waiter: enough for a write, a review and a fix. Then it is next. */
export const overtakingsMax = 3;
/** A grant that its holder has not heard of by then moves on, if someone else waits. */
export const grantUnreadMsMax = minuteMs;
/** Judging a shell command holds up the keys, so it ends at this length, nesting, or count of commands and paths. */
export const shellCharsMax = 100_000;
export const shellDepthMax = 16;
export const shellStepsMax = 1000;
/** Of the processor. Some odd texts cost the parser seconds, where the longest here-document takes milliseconds. */
export const shellJudgingMsMax = 200;
/** A pasted error fits. */
export const searchCharsMax = 1000;
/** The largest models in use give 4,096. */
export const vectorLengthMax = 8192;
/** As JSON, with every digit of a double. */
export const vectorCharsMax = vectorLengthMax * 32;
/** The start of a message that is sent for its vector. Small models take no more. */
export const embeddedCharsMax = 2000;
/** Messages that one search sends to the endpoint first. `embed` sends all. */
export const embeddedPerSearchMax = 2000;
export const embeddingSecondsMax = 60;
export const noteKeyMax = 64;
export const noteBytesMax = 8000;
export const notesMax = 1000;
/** With a wake's mail, this still fits what a hook passes on whole. */
export const recapBytesMax = 4000;
/** For a caller that cannot take a stream, which is mostly a model. */
export const eventsPageMax = 100;
/** A client repeats a call within seconds, or when it is started again after a weekend. */
export const idempotencyDaysMax = 7;
export const idempotencyKeyMax = 200;
/** Every other call of the room waits as long, so after this the database counts as locked. */
export const databaseLockedMsMax = 2000;
/** What happened while the room could not save, such as an exit or a delivery, and waits in memory. */
export const unsavedReportsMax = 10_000;
/** Each of the log's two files, and one entry in them. */
export const logBytesMax = 1 << 20;
export const logEntryCharsMax = 8000;
/** Half a message, so that a step's prompt has room for the task and for feedback. */
export const taskBytesMax = 32 * 1024;
export const promptCharsMax = 48_000;
export const planStepsMax = 100;
export const stepAttemptsMax = 100;
export const runsAtOnceMax = 16;
/** The most that a grant can give. Each worker is a CLI with a pane, and leaves a worktree. */
export const workersAtOnceMax = 16;
export const workersPerGrantMax = 100;
export const grantDaysMax = 7;
/** For a command or a test that sets no time limit of its own. */
export const commandStepMsDefault = 10 * minuteMs;
/** Results and failures come last, so the end of a command's output is what is kept. */
export const commandOutputBytesMax = 4 << 20;
/** What a later step is told of one step. The log in the scratch folder has the rest. */
export const stepOutputCharsMax = 12_000;
export const failuresKeptMax = 20;
export const excerptCharsMax = 1500;
/** Of each diff in a race's comparison. `runs diff` has them all. */
export const comparedLinesMax = 1000;
/** A minified file would fill its column with one line. */
export const comparedLineCharsMax = 300;
/** A dialog may be answered in a moment, so a stand-in waits this long. At a limit or an exit it does not wait. */
export const standInAfterMs = 120_000;
/** A link that has been silent for three beats is down. An idle one costs a request a beat. */
export const linkBeatMs = 5000;
export const linkSilenceMsMax = 3 * linkBeatMs;
/** Of a joined machine, in one transaction of the room. */
export const linkCallsMax = 100;
/** Repositories that one machine offers workers in. */
export const offersMax = 20;
/** For a machine to start a worker. A CLI gives up on a tool call after a minute. */
export const orderMsMax = 50_000;
/** Grok Build passes on 20,000 bytes, and Qwen Code 1,000 lines. The rest is room for tags, notes and instructions. */
export const smallestInboxPage = { bytes: 12_000, lines: 700 };
/** The origin's commits that are tried as the one that squashed a branch. */
export const squashCandidatesMax = 20;
/** Files of one turn whose time of change is looked up. */
export const timedFilesMax = 1000;
export const toolCallsKeptMax = 5000;
/** A reader at the end of the page keeps this many, so that a page left open all day stays quick. */
export const pageMessagesMax = 300;
export const pageClosedTasksMax = 30;
export const pageTurnsMax = 200;
/** More would be too small for a CLI's dialogs. */
export const workersPerWindowMax = 4;
/** Older ones are let go while the console is at the bottom, and fetched again if need be. */
export const consoleEntriesMax = 600;
export const consolePageEntries = 200;
