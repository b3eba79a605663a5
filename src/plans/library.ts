// Where plans are found: in the project, in the user's settings, and built in, in that order.
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { readTextFile, type TextFile } from "../settings/toml.js";
import { isTrusted, requireTrust } from "../settings/trust.js";
import { checkoutOf, configFolder, projectFolder, withHome } from "../shared/places.js";
import type { Ask } from "../shared/question.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { quoted, suggestion } from "../shared/text.js";
import { builtInPlans } from "./files/built-in.js";
import { parsePlan } from "./files/plan-file.js";
import type { Plan } from "./plan.js";

export { drawing } from "./files/drawing.js";

interface PlanSource {
  readonly name: string;
  readonly from: "project" | "user" | "built in" | "file";
  readonly path: string;
}

interface FoundPlan extends PlanSource {
  readonly file: TextFile;
  readonly plan: Plan;
}

function plansIn(parent: string, from: PlanSource["from"]): PlanSource[] {
  const folder = join(parent, "plans");
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => /^[^.].*\.toml$/i.test(file)) : [];
  return files.sort().map((file) => ({ name: file.slice(0, -5).toLowerCase(), from, path: join(folder, file) }));
}

/** Of several with one name, the first. */
function sourcesFor(cwd: string): PlanSource[] {
  const all = [
    ...plansIn(projectFolder(checkoutOf(cwd)), "project"),
    ...plansIn(configFolder(), "user"),
    ...Object.keys(builtInPlans).map((name): PlanSource => ({ name, from: "built in", path: `${name}.toml` })),
  ];
  return all.filter(({ name }, at) => all.findIndex((other) => other.name === name) === at);
}

function read(entry: PlanSource): FoundPlan {
  const { name, from, path } = entry;
  const file = from === "built in" ? { path, text: builtInPlans[name]! } : readTextFile(path);
  if (!file) throw new Refusal(`There is no file ${quoted(path)}. Name a plan from: plan list`, true);
  return { ...entry, file, plan: parsePlan(file) };
}

/** By its name, or by the path of its file. */
export function findPlan(spelling: string, cwd: string): FoundPlan {
  const all = sourcesFor(cwd);
  if (/\/|\.toml$/i.test(spelling)) {
    const path = resolve(cwd, withHome(spelling));
    return read(all.find((each) => each.path === path) ?? { name: spelling, from: "file", path });
  }
  const found = all.find(({ name }) => name === spelling.toLowerCase());
  if (found) return read(found);
  const names = all.map(({ name }) => name);
  throw new Refusal(`There is no plan ${quoted(spelling)}. ${suggestion(spelling, names)}`, true);
}

/** A project's plan comes with a clone or a pull. Any other is one that the user wrote, or named by its path. */
export async function planToRun(spelling: string, cwd: string, ask: Ask | undefined): Promise<Plan> {
  const { from, file, plan } = findPlan(spelling, cwd);
  if (from === "project") await requireTrust(file, ask);
  return plan;
}

interface ListedPlan extends PlanSource {
  readonly description: string;
  readonly isTrusted: boolean;
  readonly problem: string | null;
}

export function listPlans(cwd: string): ListedPlan[] {
  return sourcesFor(cwd).map((entry) => {
    try {
      const { file, plan } = read(entry);
      const mayRun = entry.from !== "project" || isTrusted(file);
      return { ...entry, description: plan.description, isTrusted: mayRun, problem: null };
    } catch (error) {
      return { ...entry, description: "", isTrusted: false, problem: failureOf(error).message };
    }
  });
}
