// Who a caller is, and what each may do.
import { expect, onTestFinished, test, vi } from "vitest";
import { commands } from "../../src/commands/table.js";
import { askRoom } from "../../src/shared/socket/connection.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { addStandIn, expectRefusal, paneNamed } from "./helpers.js";

test("the CLI acts as the member in a command pane, and as the operator in a shell pane", async () => {
  const world = new World();
  await world.run("up", "--detach", "--cmd", "echo; agentmux say from the command; agentmux down; cat");
  await world.paneShows("echo", "Only the operator may run down, and you are echo");
  await world.run("split", "echo");
  await world.run("type", "shell", "agentmux say from the shell\r");
  await world.paneShows("shell", "Sent #2");
  expect(await world.json("history")).toMatchObject({
    messages: [
      {
        id: 2,
        from: "operator",
        channel: "general",
        text: "from the shell",
        receipts: [{ to: "echo", state: "queued" }],
      },
      { id: 1, from: "echo", at: expect.stringMatching(/^\d{4}-.*Z$/) },
    ],
    next: null,
  });
});

test("a member may run exactly these commands, and is refused every other", async () => {
  const forMembers = [
    ...[
      "create",
      "join",
      "invite",
      "leave",
      "remove",
      "mute",
      "unmute",
      "topic",
      "rename",
      "archive",
      "reopen",
      "delete",
    ].map((verb) => `channel ${verb}`),
    ...["channels", "dm", "reply", "thread", "follow", "leave", "react", "edit", "delete", "message"],
    ...["deliveries", "deliveries retry", "deliveries cancel"],
    ...["add", "show", "claim", "assign", "release", "done", "move", "edit", "comment", "propose", "vote"].map(
      (verb) => `task ${verb}`,
    ),
    ...["tasks", "boards", "remind", "reminders", "reminder cancel", "member show", "member set"],
    ...["capabilities", "capability add", "capability remove", "capability answer", "call"],
    ...["ls", "status", "demo", "say", "inbox", "ack", "history", "who", "stick take", "stick pass", "capture", "wait"],
    ...["stick decline", "turns", "diff", "review", "worktree list"],
    ...["search", "embed", "notes", "note set", "note show", "note pin", "note unpin", "note delete", "recap"],
    ...["events", "replay"],
    ...["grants", "workers", "worker start", "worker show", "worker stop"],
    ...["people", "channel read"],
    ...[
      "runs",
      "runs watch",
      "runs progress",
      "runs show",
      "runs diff",
      "report",
      "plan list",
      "plan show",
      "plan check",
    ],
    ...["completion", "man"],
    ...["doctor", "health", "exec", "host", "host-failed", "mcp", "detect", "instructions show", "help", "command"],
  ];
  const world = new World();
  await world.run("up", "--detach", "--cmd", world.member("ada"));
  const env = await world.variablesOf("ada");
  for (const [name, value] of Object.entries({ ...env, HOME: world.home, XDG_DATA_HOME: "", AGENTMUX_DATA_DIR: "" })) {
    vi.stubEnv(name, value);
  }
  onTestFinished(() => vi.unstubAllEnvs());
  const allowed = [];
  for (const { name } of commands) {
    // The caller is checked before the input, and no command takes this one, so none runs.
    const { message } = await askRoom(env.AGENTMUX_ROOM, name, { unknown: 1 }).catch((error) => error);
    if (!message.startsWith(`Only the operator may run ${name}, and you are ada`)) allowed.push(name);
  }
  expect(allowed.toSorted()).toEqual(forMembers.toSorted());
  for (const args of [
    ["install", "gemini"],
    ["install", "gemini", "-r", "another"],
    ["instructions", "edit"],
  ]) {
    await expectRefusal(world, args, 1, "Only the operator may run", { env });
  }
});

test("members take, queue for and pass the stick, the operator takes it, and an exit frees it", async () => {
  const world = new World();
  await world.run("up", "--detach", "--cmd", world.member("ada"), "--cmd", world.member("bob"));
  const [ada, bob] = [{ env: await world.variablesOf("ada") }, { env: await world.variablesOf("bob") }];
  const stick = async () => (await world.json("status")).sticks[0];
  expect((await world.attempt(["stick", "take"], ada)).stdout).toContain("granted");
  expect((await world.attempt(["stick", "take"], bob)).stdout).toContain("queued. ada holds");
  const handoff = ["stick", "pass", "--status", "- built it", "--next-action", "test it"];
  await expectRefusal(world, handoff, 1, "ada holds the stick, so you cannot pass it", bob);
  await expectRefusal(world, ["stick", "pass"], 2, "status: it is missing", ada);
  await world.attempt([...handoff, "--artifacts", "a.ts", "b c.ts"], ada);
  expect(await stick()).toMatchObject({ holder: "bob", turn: 2, queue: [] });
  expect(JSON.parse((await world.attempt(["inbox", "--json"], bob)).stdout).messages).toMatchObject([
    { from: "ada", handoff: { status: "- built it", next_action: "test it", artifacts: ["a.ts", "b c.ts"] } },
  ]);

  await world.run("stick", "take");
  expect((await world.attempt(["inbox"], bob)).stdout).toContain("The operator took the stick from you");
  await world.run("stick", "pass", "--to", "bob");
  await world.attempt(["stick", "take"], ada);
  process.kill((await paneNamed(world, "bob")).pid, "SIGKILL");
  await until(async () => (await stick()).holder === "ada");
});

test("an agent may capture a command's pane and its own but no other, and wait for a pane to end", async () => {
  const world = new World();
  addStandIn(world);
  await world.run("up", "--detach", "standin:ada", "standin:bob", "--cmd", "echo listening; cat");
  await world.run("window", "new");
  await world.paneShows("echo", "listening");
  const { call } = await world.mcp(await world.variablesOf("ada"));
  const capture = (pane) => call("command", { line: `capture ${pane}` });
  expect(await capture("echo")).toEqual({ text: "listening", isError: false });
  expect((await capture("ada")).isError).toBe(false);
  for (const pane of ["bob", "shell", "console"]) {
    expect(await capture(pane)).toEqual({ text: expect.stringContaining("Only the operator may read"), isError: true });
  }
  const waiting = call("command", { line: "wait echo --until exited" });
  await call("who");
  await world.run("close", "echo");
  expect(await waiting).toEqual({ text: "Done.", isError: false });
});
