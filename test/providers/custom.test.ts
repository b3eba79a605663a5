import { expect, test } from "vitest";
import { customProvider } from "../../providers/custom.js";
import { judge } from "../../providers/verdict.js";
import { caret, screenOf } from "./screens.js";

const rules = {
  idle: "^bot>$",
  prompt: "^bot> (.*)$",
  working: "^thinking",
  blocked: "\\[y/n\\]$",
  limit: "^Quota.*",
  rows: 3,
};
const verdictOn = (rows, changes = {}) =>
  judge(customProvider("bot", { command: "bot", ...rules, ...changes }), screenOf(rows), { hasStarted: true });

test.each([
  [["bot> "], { state: "idle", wakeable: true }],
  [["thinking", "", "", "bot> "], { state: "idle", wakeable: true }],
  [["bot> fix it"], { state: "draft", prompt: "fix it" }],
  [["bot>", "bot> fix it"], { state: "draft", prompt: "fix it" }],
  [["bot> fix it", "bot> "], { state: "idle" }],
  [["bot>", "Pick one: "], { state: "unknown" }],
  [["bot>", ""], { state: "unknown" }],
  [["thinking", "bot> "], { state: "working" }],
  [[`bot> ${caret}`, "Delete? [y/n]"], { state: "blocked" }],
  [["Quota is back at 2pm", "bot> "], { state: "limit", prompt: "", detail: "Quota is back at 2pm" }],
])("%j is %j", (rows, verdict) => {
  expect(verdictOn(rows)).toMatchObject(verdict);
});

test("nothing is idle without a rule for it", () => {
  expect(verdictOn(["bot> "], { idle: undefined }).wakeable).toBe(false);
});

test("without a prompt rule, a wake line is recognised only where it stands alone", () => {
  const line = "[agentmux] 1 new message";
  expect(verdictOn([`bot> ${line}`], { prompt: undefined })).toMatchObject({ state: "draft", prompt: line });
  expect(verdictOn([`bot> fix ${line}`], { prompt: undefined })).toMatchObject({ state: "unknown", prompt: undefined });
});

test("an idle rule that matches a draft too does not make it idle", () => {
  expect(verdictOn(["bot> fix it"], { idle: "^bot>" })).toMatchObject({ state: "draft", prompt: "fix it" });
});

test("placeholders are filled once, quoted for JSON, and the ticket stays off the command line", () => {
  const provider = customProvider("bot", {
    command: "bot",
    args: ["{mcp_url}", "{ticket}", "{briefing}", "{other}"],
    model_args: ["-m", "{model}"],
    resume_args: ["-r", "{conversation}"],
    env: { BOT_KEY: "{ticket}" },
    files: { "bot.json": '{"text": "{briefing}"}', "bot.md": "{briefing}" },
  });
  const briefing = 'Say "{folder}".\n';
  const request = { url: "http://room", folder: "/agent", briefing, args: ["-v"], env: { AGENTMUX_TICKET: "t" } };
  const { args, env, files } = provider.launch({ ...request, model: "big" });
  expect(args).toEqual(["http://room/mcp", "{ticket}", briefing, "{other}", "-m", "big", "-v"]);
  expect(env).toEqual({ BOT_KEY: "t" });
  expect([JSON.parse(files["bot.json"]).text, files["bot.md"]]).toEqual([briefing, briefing]);
});
