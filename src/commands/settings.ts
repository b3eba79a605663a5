// The settings, the project's file, and the operator's trust in it.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import * as z from "zod";
import type { Config } from "../settings/config.js";
import { projectFile } from "../settings/load.js";
import { settingsSchema } from "../settings/schema.js";
import { holdsOthers, shapeAt } from "../settings/shapes.js";
import { readTextFile } from "../settings/toml.js";
import { keyText, valueText } from "../settings/toml-edit.js";
import * as trusted from "../settings/trust.js";
import { checkoutOf, isWithin, worktreesFolder } from "../shared/places.js";
import { askFirst } from "../shared/question.js";
import { Refusal } from "../shared/refusal.js";
import { quoted, suggestion } from "../shared/text.js";
import { settingsProblem } from "./bindings.js";
import { defineCommand, inOperatorsShell } from "./command.js";
import { flag, list, yes } from "./fields.js";

const init = defineCommand({
  ...inOperatorsShell,
  name: "init",
  summary: "Write a short agentmux.toml with the project's team, for `up` to start.",
  positional: "[agents...]",
  input: z.strictObject({
    agents: list("PROVIDER[:NAME]", "PROVIDER or PROVIDER:NAME. Default: two of the CLIs that are installed."),
  }),
  run: (local, { agents = [] }) => local.setup.init(agents),
  show: ({ file, agents }) => `Wrote ${file}, with ${agents.join(" and ")}. Start the team with: agentmux up`,
});

interface Shown {
  readonly key: string;
  readonly value: unknown;
  /** `default`, a variable's name, or `FILE:LINE`. */
  readonly origin: string;
}

/** In the schema's order, with a null for each single value that nothing sets. */
function listed({ current }: Config): Shown[] {
  return Object.keys(settingsSchema.shape).flatMap((name): Shown[] => {
    const own = current.entries.filter(({ path }) => path[0] === name);
    if (own.length > 0 || holdsOthers(shapeAt(settingsSchema, [name])))
      return own.map(({ path, value, layer }) => ({ key: keyText(path), value, origin: layer.placeOf(path) }));
    return [{ key: name, value: null, origin: "default" }];
  });
}

const configShow = defineCommand({
  name: "config show",
  summary: "Print each setting and where its value comes from. While the room runs, these are the room's.",
  positional: "[key]",
  input: z.strictObject({ key: z.string().optional().meta({ description: "Only this setting or table." }) }),
  runs: "either",
  callers: "operator",
  run({ config, commands }, { key }) {
    config.refresh();
    const plain = (text: string): string => `${text.toLowerCase().replaceAll("-", "_")}.`;
    const settings = listed(config).filter((each) => key === undefined || plain(each.key).startsWith(plain(key)));
    const known = [...new Set([...Object.keys(settingsSchema.shape), ...listed(config).map((each) => each.key)])];
    if (key !== undefined && settings.length === 0 && !known.map(plain).includes(plain(key)))
      throw new Refusal(`There is no setting ${quoted(key)}. ${suggestion(key, known)}`, true);
    return { checkout: config.checkout, settings, problem: settingsProblem(config, commands) ?? null };
  },
  show({ checkout, settings, problem }) {
    const short = (origin: string): string =>
      origin.startsWith(projectFile(checkout))
        ? origin.slice(checkout.length + 1)
        : origin.replace(`${homedir()}/`, "~/");
    const rows = settings.map(({ key, value, origin }) =>
      value === null ? `# ${key} is not set` : `${key} = ${valueText(value)}  # ${short(origin)}`,
    );
    return [...rows, ...(problem ? ["", `# ${problem}`] : [])].join("\n");
  },
});

/** That of the checkout that the command was typed in. A worktree of ours has only a copy of the room's. */
function projectFileFor(cwd: string, config: Config): string {
  const here = projectFile(checkoutOf(cwd));
  return existsSync(here) && !isWithin(here, worktreesFolder()) ? here : config.projectFile;
}

const trust = defineCommand({
  name: "trust",
  summary: "Show the project's agentmux.toml, and let it take effect as it stands. In a terminal it asks first.",
  positional: "[file]",
  input: z.strictObject({
    file: z.string().optional().meta({ description: "Another file of the project, such as a plan." }),
    revoke: flag("Take the trust back."),
    yes,
  }),
  runs: "either",
  callers: "operator",
  async run({ config, commands, cwd, ask }, { file: named, revoke, yes }) {
    const path = named === undefined ? projectFileFor(cwd, config) : resolve(cwd, named);
    const file = readTextFile(path);
    if (!file)
      throw new Refusal(`There is no ${path}. ${named ? "Name another file." : "Write one with: agentmux init"}`);
    if (revoke) {
      trusted.distrust(path);
      config.refresh();
      return { file: path, isTrusted: false, shown: "" };
    }
    if (path === config.projectFile) config.withProject(file);
    const question = trusted.isTrusted(file) ? undefined : trusted.trustQuestion(file);
    if (question && !yes) await askFirst(ask, question);
    trusted.trust(file);
    config.refresh();
    const problem = path === config.projectFile ? settingsProblem(config, commands) : undefined;
    return { file: path, isTrusted: true, shown: question && (yes || !ask) ? question.text : "", problem };
  },
  show: ({ file, isTrusted, shown, problem }) =>
    [shown, `${file} is ${isTrusted ? "" : "no longer "}trusted.`, problem].filter(Boolean).join("\n"),
});

export const settingsCommands = [init, trust, configShow];
