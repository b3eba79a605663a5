import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { curlHook } from "../../providers/connection.js";
import { builtInProviders } from "../../providers/index.js";
import { providerNamed } from "./screens.js";

const env = { HOME: "/home/dev", AGENTMUX_URL: "http://127.0.0.1:1", AGENTMUX_TICKET: "the-ticket" };
const request = { url: env.AGENTMUX_URL, briefing: "BRIEFING", folder: "/agent", args: [], env };
const launch = (name, changes) => providerNamed(name).launch({ ...request, ...changes });

describe.each(builtInProviders)("$name", (provider) => {
  test("keeps the ticket out of its arguments and files", () => {
    const setup = [provider.setup?.files(env), provider.setup?.entries?.(env)];
    expect(JSON.stringify([provider.launch(request), setup])).not.toContain("the-ticket");
  });

  test("gives the briefing once: at launch or in the session hook", () => {
    const answer = provider.answerHook({ type: "session", isFresh: true }, { context: "BRIEFING" });
    // OpenCode's plugin sends no session hook.
    const all = provider.name === "opencode" ? provider.launch(request) : [provider.launch(request), answer];
    expect(JSON.stringify(all).match(/BRIEFING/g)).toHaveLength(1);
  });

  test("lets the user's own model win", () => {
    expect(provider.launch({ ...request, model: "ours" }).args.join(" ")).toContain("--model ours");
    const { args } = provider.launch({ ...request, model: "ours", args: ["--model=theirs"] });
    expect(args.filter((arg) => arg.startsWith("--model"))).toEqual(["--model=theirs"]);
  });
});

test.each([
  ["claude", ["--resume", "old", "--fork-session"], "--resume new"],
  ["claude", ["--continue"], "--resume new"],
  ["claude", ["--from-pr", "12"], "--resume new"],
  ["codex", ["resume", "old"], "resume new"],
  ["codex", ["resume", "--last"], "resume new"],
  ["gemini", ["--resume=old"], "--resume new"],
  ["opencode", ["-s", "old"], "--session new"],
  ["grok", ["--session-id", "old"], "--resume new"],
])("%s %j holds at first, and gives way to the pane's conversation", (name, args, resume) => {
  expect(launch(name, { args }).args).toEqual(expect.arrayContaining(args));
  const resumed = launch(name, { args: [...args, "--debug"], conversation: "new" }).args;
  expect(resumed).toEqual(launch(name, { args: ["--debug"], conversation: "new" }).args);
  expect(resumed.join(" ")).toContain(resume);
});

test("Claude Code keeps the user's system prompt and settings beside ours", () => {
  const { args, files } = launch("claude", { args: ["--append-system-prompt", "Be brief.", "--settings", "my.json"] });
  expect(args).toContain("BRIEFING\n\nBe brief.");
  expect(args.filter((arg) => arg === "--settings")).toHaveLength(1);
  expect(files["agentmux/hooks/hooks.json"]).toContain("PreToolUse");
});

test("OpenCode keeps the user's inline settings, or refuses to start", () => {
  const withConfig = (config) => launch("opencode", { env: { ...env, OPENCODE_CONFIG_CONTENT: config } });
  expect(JSON.parse(withConfig('{"permission":"ask","plugin":["mine"]}').env.OPENCODE_CONFIG_CONTENT)).toMatchObject({
    permission: { "*": "ask", "agentmux_*": "allow" },
    plugin: ["mine", "/agent/plugin.mjs"],
  });
  expect(() => withConfig("{oops")).toThrow("OPENCODE_CONFIG_CONTENT");
});

test.each([
  [{}, [`${env.HOME}/.gemini/policies`]],
  [{ settings: { policyPaths: ["/team", "$HOME/mine"] } }, ["/team", `${env.HOME}/mine`]],
  [{ settings: { policyPaths: ["/team"] }, args: ["--policy=/given"] }, ["/given"]],
])("Gemini CLI keeps the user's own rules beside ours: %j", (changes, paths) => {
  expect(launch("gemini", changes).args).toEqual(["/agent/policy.toml", ...paths].map((path) => `--policy=${path}`));
});

test("the providers keep their order, which decides a run's default agent", () => {
  const first = ["claude", "codex", "gemini", "opencode", "grok", "cursor"];
  expect(builtInProviders.map(({ name }) => name).slice(0, first.length)).toEqual(first);
});

test("Grok Build refuses a second agent file", () => {
  expect(() => launch("grok", { args: ["--agent=plan"] })).toThrow("--agent");
});

test("the room is exempt from the user's proxy", () => {
  const proxied = { ...env, https_proxy: "http://127.0.0.1:2", no_proxy: "example.test" };
  expect(launch("claude", { env: proxied }).env.NO_PROXY).toBe("example.test,127.0.0.1");
});

describe("hook commands", () => {
  async function openRoom() {
    const posts = [];
    const server = createServer(async (incoming, response) => {
      posts.push({ ticket: incoming.headers.authorization, body: await text(incoming) });
      response.end("answer");
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const folder = mkdtempSync(join(tmpdir(), "it's a $folder "));
    writeFileSync(join(folder, "hook-header"), "Authorization: Bearer the-ticket\n");
    onTestFinished(() => {
      server.close();
      rmSync(folder, { recursive: true });
    });
    return { posts, server, folder, url: `http://127.0.0.1:${server.address().port}` };
  }

  async function run(command, variables = {}) {
    const options = { env: { PATH: process.env.PATH, ...variables } };
    return (await promisify(execFile)("sh", ["-c", `printf '{}' | { ${command}; }`], options)).stdout;
  }

  function installed(name, room) {
    const { env: variables, files } = launch(name, { url: room.url, folder: room.folder });
    for (const [file, content] of Object.entries(files)) writeFileSync(join(room.folder, file), content);
    return { ...variables, AGENTMUX_URL: room.url };
  }

  test("post from any folder, past a proxy and a .curlrc, and stay quiet when the room is gone", async () => {
    const room = await openRoom();
    writeFileSync(join(room.folder, ".curlrc"), "include\n");
    expect(await run(curlHook(room), { HOME: room.folder, http_proxy: `${room.url}/proxy` })).toBe("answer");
    expect(room.posts).toEqual([{ ticket: "Bearer the-ticket", body: "{}" }]);
    await once(room.server.close(), "close");
    expect(await run(curlHook(room))).toBe("");
  });

  test("Gemini's speak only for its pane, and brief each conversation once", async () => {
    const room = await openRoom();
    const { hooks } = JSON.parse(
      providerNamed("gemini").setup.files(env)["/home/dev/.gemini/extensions/agentmux/hooks/hooks.json"],
    );
    const [brief, post] = hooks.BeforeAgent.map((group) => group.hooks[0].command);
    const inPane = installed("gemini", room);
    for (const elsewhere of [{}, { AGENTMUX_URL: room.url }, { ...inPane, GEMINI_CLI: "1" }]) {
      expect(await run(post, elsewhere)).toBe("");
    }
    expect(await run(post, inPane)).toBe("answer");
    const briefed = [];
    for (const id of ["a", "a", "b"])
      briefed.push((await run(brief, { ...inPane, GEMINI_SESSION_ID: id })).includes("BRIEFING"));
    expect(briefed).toEqual([true, false, true]);
  });

  test("Antigravity's name their event", async () => {
    const room = await openRoom();
    const antigravity = providerNamed("antigravity");
    await run(antigravity.setup.entries(env)[1].value.Stop[0].command, installed("antigravity", room));
    expect(antigravity.readHook(JSON.parse(room.posts[0].body)).type).toBe("stop");
  });
});
