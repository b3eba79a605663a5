// Listing, drawing and checking plans.
import * as z from "zod";
import { Refusal } from "../shared/refusal.js";
import { counted, oneLine, table } from "../shared/text.js";
import { defineCommand } from "./command.js";
import { flag, nothing } from "./fields.js";

const library = () => import("../plans/library.js");

const planField = z.string().meta({ description: "A plan's name, or the path of its file.", value: "PLAN" });

const planList = defineCommand({
  name: "plan list",
  summary: "List the plans: the project's, your own and the built-in ones.",
  input: nothing,
  runs: "either",
  callers: "anyone",
  run: async ({ cwd }) => ({ plans: (await library()).listPlans(cwd) }),
  show: ({ plans }) =>
    table(
      plans.map(({ name, from, isTrusted, problem, description }) => [
        oneLine(name),
        isTrusted || problem ? from : `${from}, not trusted`,
        problem ?? oneLine(description),
      ]),
    ),
});

const planShow = defineCommand({
  name: "plan show",
  summary: "Draw a plan's graph.",
  positional: "<plan>",
  input: z.strictObject({ plan: planField, source: flag("Print its TOML, to start a plan of your own from.") }),
  runs: "either",
  callers: "anyone",
  async run({ cwd }, input) {
    const { findPlan, drawing } = await library();
    const { plan, file } = findPlan(input.plan, cwd);
    return { ...plan, text: input.source ? file.text.trimEnd() : drawing(plan) };
  },
  show: ({ text }) => text,
});

const planCheck = defineCommand({
  name: "plan check",
  summary: "Check a plan, or all of them, for unknown steps, unreachable ones and cycles with no cap.",
  positional: "[plan]",
  input: z.strictObject({ plan: planField.optional() }),
  runs: "either",
  callers: "anyone",
  async run({ cwd }, { plan }) {
    const { findPlan, listPlans } = await library();
    const checked = plan === undefined ? listPlans(cwd) : [{ name: findPlan(plan, cwd).name, problem: null }];
    const problems = checked.flatMap(({ problem }) => problem ?? []);
    if (problems.length > 0) throw new Refusal(problems.join(" "));
    return { checked: checked.map(({ name }) => name) };
  },
  show: ({ checked }) => `${counted(checked.length, "plan")} checked, and no fault found: ${checked.join(", ")}`,
});

export const planCommands = [planList, planShow, planCheck];
