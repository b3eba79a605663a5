import { describe, expect, test } from "vitest";
import { afterHook, afterReport, isSurelyWorking, judge, noSignals, signalsAtLaunch } from "../../providers/verdict.js";
import { caret, dim, providerNamed, rule, screenOf } from "./screens.js";

const claude = providerNamed("claude");
const box = (text: string, footer = "? for shortcuts") => [rule, `❯ ${text}`, rule, `  ${footer}`];
const empty = screenOf(box(caret));
const busy = screenOf(box(caret, "esc to interrupt"));
const strange = screenOf(["Pick a flavour", "❯ Vanilla", "  Lemon"]);
const prompt = { type: "prompt", text: "go" };
const stop = { type: "stop", answer: "" };
const bash = { name: "Bash", isOurs: false, command: "rm -r build" };

/** The verdict on the last screen, after screens, reports and hooks in this order. */
function verdictAfter(...events) {
  let verdict = { signals: noSignals };
  for (const event of events) {
    if (event.rows) verdict = judge(claude, event, verdict.signals);
    else verdict = { signals: (event.type ? afterHook : afterReport)(verdict.signals, event) };
  }
  return verdict;
}

describe("an empty prompt", () => {
  test.each([
    ["working", [{ state: "working" }]],
    ["working", [{ state: "working" }, stop]],
    ["working", [{ state: "working" }, { state: "done", id: "task" }]],
    ["working", [{ state: "idle" }, prompt, empty, empty]],
    ["working", [prompt, busy, strange, prompt]],
    ["blocked", [{ state: "blocked" }, prompt]],
    ["blocked", [{ state: "idle" }, { state: "blocked", id: "a" }, { state: "clear", id: "b" }]],
    ["starting", [{ state: "blocked" }, { state: "clear" }]],
    ["starting", [{ state: "idle" }, { state: "compacting" }]],
    ["exited", [empty, { state: "clear" }]],
  ])("is %s after %j", (state, events) => {
    expect(verdictAfter(...events, empty)).toMatchObject({ state, wakeable: false });
  });

  test.each([
    ["a stop hook", [prompt, stop]],
    ["an abort hook", [prompt, { type: "abort", isLimit: false }]],
    ["a report", [prompt, { state: "idle" }]],
    ["a turn that ends with no hook", [prompt, busy]],
    ["a tool that outlives its turn", [prompt, stop, { type: "after-tool", tool: bash }]],
    ["a withdrawn dialog", [{ state: "idle" }, { state: "blocked", id: "a" }, { state: "clear", id: "a" }]],
    ["a finished background task", [{ state: "done" }, empty, { state: "clear", id: "task" }]],
  ])("is wakeable after %s", (_, events) => {
    expect(verdictAfter(...events, empty)).toMatchObject({ state: "idle", wakeable: true, prompt: "" });
  });

  test("waits for the first report of a CLI that always sends one", () => {
    const strict = { ...claude, alwaysReports: true };
    expect(judge(strict, empty, noSignals)).toMatchObject({ state: "starting", wakeable: false });
    expect(judge(strict, empty, afterReport(noSignals, { state: "idle" })).wakeable).toBe(true);
  });

  test("of Claude Code waits for its first report, unless the title shows that reports are off", () => {
    expect(verdictAfter({ ...empty, title: "Claude Code" }).state).toBe("starting");
    expect(verdictAfter({ state: "idle" }, { ...empty, title: "Claude Code" }).wakeable).toBe(true);
    expect(verdictAfter({ ...empty, title: "✳ Claude Code" }).wakeable).toBe(true);
  });

  test("waits for the session hook of a CLI that resumes late", () => {
    const late = { ...claude, resumesLate: true };
    const signals = signalsAtLaunch(late, true);
    expect(judge(late, empty, signals).state).toBe("starting");
    expect(judge(late, empty, afterHook(signals, { type: "session", isFresh: false })).wakeable).toBe(true);
    expect(judge(late, empty, signalsAtLaunch(late, false)).wakeable).toBe(true);
  });
});

test("an unknown screen is starting until the prompt has been seen, whatever the CLI reports", () => {
  expect(verdictAfter({ state: "idle" }, strange)).toMatchObject({ state: "starting", wakeable: false });
  expect(verdictAfter({ state: "idle" }, empty, strange)).toMatchObject({ state: "unknown", wakeable: false });
});

test("a suggestion is no draft, but the same words typed are", () => {
  const ghost = screenOf(box(`${caret}\x1b[7md\x1b[27m${dim("elete the cluster")}`));
  const typed = screenOf(box(`${caret}\x1b[7md\x1b[27melete the cluster`));
  expect(verdictAfter(ghost)).toMatchObject({ wakeable: true, prompt: "" });
  expect(verdictAfter(typed)).toMatchObject({ state: "draft", prompt: "delete the cluster" });
});

test("a prompt that has lost the cursor is not where keys go", () => {
  expect(verdictAfter(empty, screenOf(box("", `${caret}1 background task`))).state).toBe("unknown");
});

test("a wrapped wake line is given whole", () => {
  const screen = screenOf([rule, "❯ [agentmux] 2 new messages: call", `  inbox${caret}`, rule]);
  expect(verdictAfter(screen).prompt).toBe("[agentmux] 2 new messages: call\ninbox");
});

test("a dialog hides the prompt and names the command", () => {
  const verdict = verdictAfter(prompt, { type: "permission", tool: bash }, { state: "blocked" }, empty);
  expect(verdict).toMatchObject({ state: "blocked", prompt: undefined, detail: "rm -r build" });
});

test("an error leaves the prompt usable", () => {
  const verdict = verdictAfter({ state: "error", message: "API Error: 500" }, empty);
  expect(verdict).toMatchObject({ state: "idle", wakeable: true, detail: "API Error: 500" });
});

describe("a usage limit", () => {
  const limit = [prompt, { type: "abort", isLimit: true, error: "resets 2pm" }, { state: "error" }];

  test("holds wakes but gives the prompt, also when its words are off the screen", () => {
    const verdict = verdictAfter(...limit, { state: "idle" }, empty);
    expect(verdict).toMatchObject({ state: "limit", wakeable: false, prompt: "", detail: "resets 2pm" });
  });

  test("with a menu gives no prompt", () => {
    expect(verdictAfter(...limit, { state: "blocked" }, strange)).toMatchObject({ state: "limit", prompt: undefined });
  });

  test("ends with the next turn", () => {
    expect(verdictAfter(...limit, prompt, stop, empty).wakeable).toBe(true);
  });

  test("quoted in an answer changes nothing", () => {
    expect(verdictAfter(screenOf(["● It says:", "  ∷ API Error: (429) usage limit", ...box(caret)])).wakeable).toBe(
      true,
    );
  });
});

test("only a report makes it surely working", () => {
  expect(isSurelyWorking(afterReport(noSignals, { state: "working" }))).toBe(true);
  expect(isSurelyWorking(afterHook(noSignals, prompt))).toBe(false);
  expect(isSurelyWorking(verdictAfter({ state: "working" }, { state: "blocked", id: "a" }).signals)).toBe(false);
});

test("with no permission hook, a dialog is about the commands that have begun and not finished", () => {
  const dialog = screenOf(["Do you want to proceed?", "❯ 1. Yes", "Esc to cancel"]);
  const [begun, finished] = ["before-tool", "after-tool"].map((type) => (command) => ({
    type,
    tool: { ...bash, command },
  }));
  expect(verdictAfter(prompt, begun("ls"), finished("ls"), begun("rm a"), begun("rm b"), dialog).detail).toBe(
    "rm a, or: rm b",
  );
  expect(verdictAfter(prompt, begun("rm a"), stop, prompt, dialog).detail).toBe("Do you want to proceed?");
});

test("a prompt that a short pane cuts off may hide a draft, and the verdict names the cause", () => {
  const cutOff = screenOf([...Array(14).fill(""), rule, `❯ ${caret}`]);
  const evidence = expect.stringContaining("so short a pane");
  expect(verdictAfter({ state: "idle" }, empty, cutOff)).toMatchObject({ state: "unknown", evidence, wakeable: false });
});

test("Codex's composer is also known between rules", () => {
  const read = (text) =>
    providerNamed("codex").readScreen(screenOf(["• Done.", "", rule, `› ${text}`, rule, "  ? for shortcuts"]));
  expect(read(`${caret}${dim("Ask Codex to do anything")}`)).toMatchObject({ state: "idle", prompt: "" });
  expect(read(`${caret}\r\n  hidden`).state).toBe("draft");
});

test("Gemini's quota error is a limit also when its start has scrolled away", () => {
  const end = [
    "  request a quota increase through AI Studio",
    "",
    "ℹ This request failed. Press F12 for diagnostics",
    "",
  ];
  const box = [rule, "▄".repeat(60), ` > ${caret}`, "▀".repeat(60)];
  const stateAt = (rows) => judge(providerNamed("gemini"), screenOf([...rows, ...box]), { hasStarted: true }).state;
  expect([stateAt(end), stateAt([...end, "✦ Done.", ""])]).toEqual(["limit", "idle"]);
});

test("Gemini's limit menu is a limit also in a pane that has just become narrower", () => {
  for (const width of [61, 100]) {
    const inside = ["Usage limit reached.", "● 1. Keep trying", "  2. Stop"].map(
      (row) => `│ ${row.padEnd(width - 3)}│`,
    );
    const edge = "─".repeat(width - 2);
    const screen = screenOf([`\x1b]0;✦  Working…\x07╭${edge}╮`, ...inside, `╰${edge}╯`]);
    expect(judge(providerNamed("gemini"), screen, { hasStarted: true }).state).toBe("limit");
  }
});
