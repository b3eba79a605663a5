import { expect, test } from "vitest";
import { cast, missingStandIns, namesOf } from "../../src/plans/casting.js";
import { builtInPlans } from "../../src/plans/files/built-in.js";
import { drawing } from "../../src/plans/files/drawing.js";
import { parsePlan } from "../../src/plans/files/plan-file.js";

const parse = (text) => parsePlan({ path: "p.toml", text });
const step = (name, ...lines) => [`[steps.${name}]`, ...lines, ""].join("\n");
const { race } = builtInPlans;
const runs = 'run = "true"';

test.each([
  ["an unknown step", step("a", runs, 'success = "tset"') + step("test", runs), /^p.toml:3: .*Did you mean test\?/],
  ["an unreachable step", step("a", runs) + step("b", runs), /^p.toml:3: steps.b: nothing leads here/],
  ["a step that leads to itself", step("a", runs, 'failure = "a"'), /^p.toml:1: .*cycle with no cap/],
  [
    "a cycle that goes round the capped step",
    step("a", runs, "attempts = 2", 'success = "b"') +
      step("b", runs, 'success = "c"', 'failure = "a"') +
      step("c", runs, 'failure = "b"'),
    /^p.toml:5: steps.b: .*cycle with no cap/,
  ],
  ["a cycle in a lane", step("a", 'fan_out = ["b"]', "attempts = 1") + step("b", runs, 'failure = "b"'), /:4: .*cycle/],
  ["a lane that fans out", step("a", 'fan_out = ["b"]') + step("b", runs, 'success = "a"'), /:2: .*lane leads to a/],
  ["a pick with no race", step("a", 'ask = "Who?"', "pick = true"), /:3: .*after a fan_out/],
  ["a stranger that writes in a race", race.replace('agent = "racer"', 'agent = "ann"'), /:12: .*worktree of a racer/],
  [
    "a stranger that writes after a pick",
    `${race}success = "b"\n${step("b", 'agent = "ann"', 'prompt = "x"')}`,
    /steps.b.agent: .*read_only/,
  ],
  ["an unknown role", step("a", 'fan_out = ["b"]', 'each = "x"') + step("b", runs), /:3: .*no role "x"/],
  ["the task in a command", step("a", 'run = "echo {{task}}"'), /:2: .*\$AGENTMUX_TASK/],
  ["an unknown placeholder", step("a", 'agent = "x"', 'prompt = "{{tsak}}"'), /:3: .*Did you mean task\?/],
  ["a step that does two things", step("a", runs, 'ask = "?"'), /:3: .*does one thing/],
  ["an agent that nobody can be named", step("a", 'agent = "author."', 'prompt = "x"'), /:2: .*name of a role/],
  ["a step that does nothing", step("a", "attempts = 1"), /:1: .*does nothing/],
  ["a key of another kind", step("a", runs, 'prompt = "x"'), /:3: .*belongs to a step with agent/],
  ["a misspelt key", step("a", runs, 'sucess = "done"'), /:3: .*success/],
  ["a time that is none", step("a", runs, 'timeout = "soon"'), /:3: .*such as 90s/],
  ["a step named as an end", step("done", runs), /:1: .*another name/],
  ["no steps", "", /^p.toml:1: .*1 to 100 steps/],
])("%s is refused with its line", (_, text, refusal) => {
  expect(() => parse(text)).toThrow(refusal);
});

test("a plan as an editor on Windows saves it, with capitals, reads like a clean one", () => {
  const saved = `\ufeff${builtInPlans.review}`
    .replaceAll("\n", "\r\n")
    .replace("[steps.test]", "[steps.Test]")
    .replace('fan_out = ["review"]', 'Fan-Out = ["Review"]');
  expect(parse(saved)).toEqual(parse(builtInPlans.review));
});

test("the drawing shows edges, caps and lanes", () => {
  expect(drawing(parse(builtInPlans.race)).split("\n").slice(3)).toEqual([
    "● race: fans out to implement for each racer, in its own worktree; one must succeed",
    "│  ╭─ each lane",
    "│  │ ● implement: prompts racer (3 attempts)",
    "│  │ ├─ failure ─↺ implement",
    "│  │ ▼  success",
    "│  │ ● test: runs the tests (10m)",
    "│  │ ├─ failure ─↺ implement",
    "│  │ ╰─ success ─▶ done",
    "│  ╰─ join",
    "├─ failure ─▶ failed",
    "▼  success",
    "● pick: asks you to pick: Whose work do you want?",
    "├─ failure ─▶ failed",
    "╰─ success ─▶ done",
  ]);
});

test("an agent with a role also goes by its name, and a stand-in that nobody is gets named", () => {
  const plan = parse(
    `roles = ["author", "spare"]\n${step("a", 'agent = "codex"', 'prompt = "x"', 'stand_in = "sparr"')}`,
  );
  expect(namesOf(plan, "codex", "author")).toEqual(["author", "codex"]);
  expect(namesOf(plan, "spare", "author")).toEqual(["author"]);
  expect(missingStandIns(plan, [{ goesBy: ["codex"] }])).toEqual(["sparr"]);
  expect(missingStandIns(parse(builtInPlans.fix), [])).toEqual([]);
  const unnamable = parse(step("a", 'agent = "codex"', 'prompt = "x"', 'stand_in = "any one"'));
  expect(missingStandIns(unnamable, [])).toEqual(["any one"]);
});

test("agents take the roles in order, unless their name or role chooses one", () => {
  const [review, fix] = [parse(builtInPlans.review), parse(builtInPlans.fix)];
  expect(cast(review, [{ name: "a" }, { name: "b" }, { name: "c" }])).toEqual(["author", "reviewer", "reviewer"]);
  expect(cast(review, [{ name: "reviewer" }, { name: "b" }])).toEqual(["reviewer", "author"]);
  expect(cast(review, [{ name: "a" }, { name: "b", role: "author" }])).toEqual(["reviewer", "author"]);
  expect(cast(fix, [{ name: "a" }])).toEqual(["author"]);
  expect(() => cast(parse(step("a", runs)), [{ name: "ann" }])).toThrow("has no part for ann");
});
