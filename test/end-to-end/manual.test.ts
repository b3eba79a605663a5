// Runs each line of the manual's `sh` blocks in one room. Its agents are programs that only keep their panes open.
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { marked } from "marked";
import { expect, onTestFinished, test } from "vitest";
import { wordsOf } from "../../src/shared/command-line.js";
import { prefix } from "../support/outer-terminal.js";
import { projectRoot, World } from "../support/world.js";

const notRunHere = {
  "installs the package, which .ci/installs does": /^npm ci/,
  "is played in tour.test.ts": / -r tour/,
  "needs a second machine, which test/machines has": /^ssh |^agentmux (join|worker host|grant .* --on) /,
  "needs agents that do the work, which test/real-agents/plans.test.ts has": /^agentmux run /,
};

/** What stands for the reader's own address, program or yes. */
const ours = [
  ["share 192.168.1.20", "share 127.0.0.1 --no-announce"],
  ["setsid -f PROGRAM", "setsid -f true"],
  [/^agentmux (merge|worker discard) .*/, "$& --yes"],
];

/** The generated page has its own test, and the benchmarks take hours. The two that end the room go last. */
const [leftOut, last] = [
  ["commands.md", "performance.md"],
  ["data.md", "recovery.md"],
];
const others = readdirSync(join(projectRoot, "docs")).filter(
  (name) => name.endsWith(".md") && ![...leftOut, ...last].includes(name),
);
const lines = ["../README.md", ...others, ...last]
  .flatMap((page) => marked.lexer(readFileSync(join(projectRoot, "docs", page), "utf8")))
  .flatMap(({ type, lang, text }) => (type === "code" && lang === "sh" ? text.split("\n") : []))
  .map((line) => line.replace(/ +# .*/, ""));

async function embeddingsUrl() {
  const server = createServer(async (request, response) => {
    const { input } = await json(request);
    response.end(JSON.stringify({ data: input.map((text, index) => ({ index, embedding: [1, text.length] })) }));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}/v1`;
}

async function readersMachine() {
  const world = new World();
  for (const name of ["claude", "codex"]) {
    const keepOpen = `cd && env > $$ && mv $$ "$AGENTMUX_AGENT.env" && exec cat`;
    world.write(`bin/${name}`, `#!/bin/sh\n[ "$1" = --version ] && exit\n${keepOpen}\n`, 0o755);
  }
  world.settings(`embeddings_url = "${await embeddingsUrl()}"\nembeddings_model = "any"`);
  world.write("home/.gitconfig", "[user]\nname = Reader\nemail = reader@example.com\n");
  world.write("repo/build.log", "It failed.\n");
  execFileSync("sh", ["-c", "git add . && git commit -qm First"], { cwd: world.repo, env: world.env });
  return world;
}

/** What has happened by the time that a reader types a line. */
function pastOf(world) {
  const runAs = async (name, ...words) => {
    const { code, stderr } = await world.attempt(words, { env: await world.variablesOf(name) });
    expect(code, stderr).toBe(0);
  };
  const workIn = async (tree) => {
    const { room } = await world.json("status");
    world.write(`home/.local/share/agentmux/worktrees/${room}/${tree}/${tree}.txt`, "Done.\n");
  };
  return {
    "reply 12": async () => {
      for (let id = 0; id < 12; ) ({ id } = await world.json("say", "--quiet", "Earlier"));
    },
    "inbox --wait": () => runAs("claude", "say", "@operator The changelog is updated"),
    "search store.ts": () => runAs("claude", "say", "The timeout in store.ts is too short"),
    "member revoke dana": () => world.run("member", "bring", "dana"),
    "merge worker-1": async () => {
      await runAs("claude", "worker", "start", "codex", "Add CSV export", "--criteria", "It works");
      await workIn("worker-1");
    },
    "merge fix": () => workIn("fix"),
    "backup ~": () => world.run("channel", "create", "ops"),
  };
}

function linesAtTerminal(world) {
  const size = { cols: 120, rows: 36 };
  return {
    "agentmux up claude codex": async () => {
      const terminal = await world.open(["up", "claude", "codex"], size);
      await terminal.shows("1 claude", "2 codex");
      terminal.type(`${prefix}d`);
      expect(await terminal.exited()).toBe(0);
    },
    agentmux: async () => {
      const terminal = world.terminal(["agentmux"], size);
      await terminal.shows(/restore/i);
      terminal.type("\r");
      await terminal.shows("1 claude", "2 codex");
    },
  };
}

test("the manual's commands work, one after another", async () => {
  const world = await readersMachine();
  const [past, atTerminal] = [pastOf(world), linesAtTerminal(world)];
  const variables = {};
  const inShell = async (line) =>
    (await promisify(execFile)("sh", ["-c", line], { cwd: world.repo, env: { ...world.env, ...variables } })).stdout;

  const printed = {};
  for (const written of lines.filter((line) => !Object.values(notRunHere).some((rule) => rule.test(line)))) {
    await Object.entries(past).find(([opening]) => written.startsWith(`agentmux ${opening}`))?.[1]();
    const line = ours.reduce((text, [theirs, own]) => text.replace(theirs, own), written);
    const [, variable, value] = /^(\w+)=(.*)/.exec(line) ?? [];
    if (variable) variables[variable] = await inShell(`printf %s "${value}"`);
    else if (atTerminal[line]) await atTerminal[line]();
    else if (/^agentmux [^|>~$]*$/.test(line)) printed[written] = await world.run(...wordsOf(line).slice(1));
    else printed[written] = await inShell(line.replace(/^curl/, "curl --fail"));
  }

  const outputOf = (words) => Object.entries(printed).find(([line]) => line.includes(words))[1];
  expect(outputOf("demo")).toContain("Approved");
  expect(outputOf("api/history")).toContain("@claude the build is red");
  expect(outputOf("recap")).toContain("We chose SQLite");
  expect(outputOf("inbox --wait")).toContain("The changelog is updated");
  expect(outputOf("search store.ts")).toContain("«timeout» in «store.ts»");
  expect(outputOf("search --vector")).toContain("#12");
  expect(outputOf("tasks --state ready")).toMatch(/^T1 .*\n$/);
  expect([world.read("repo/fix.txt"), world.read("repo/worker-1.txt")]).toEqual(["Done.\n", "Done.\n"]);
  expect(world.read("repo/history.md")).toContain("Only in CI");
});
