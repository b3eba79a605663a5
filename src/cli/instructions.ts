// Showing and editing the standing instructions.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { briefing, instructionFiles, type Layer, layers } from "../agents/instructions.js";
import { providerNamed } from "../agents/occupants.js";
import { checkedName } from "../shared/names.js";
import { checkoutOf, configFolder, projectFolder } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { knownProviders } from "./here.js";

interface InstructionChoice {
  readonly project?: boolean | undefined;
  readonly provider?: string | undefined;
  readonly role?: string | undefined;
}

export function instructions({ provider, role }: InstructionChoice): Layer[] {
  const audience = {
    name: "NAME",
    provider: provider ? providerNamed(provider, knownProviders()).name : "",
    role: role && checkedName(role),
    checkout: checkoutOf(process.cwd()),
    isUnguarded: provider ? providerNamed(provider, knownProviders()).lacksToolHooks : false,
  };
  return [{ path: "built in", text: briefing(audience) }, ...layers(audience)];
}

export function editInstructions({ project, provider, role }: InstructionChoice): string {
  if (provider && role) throw new Refusal("Give --provider or --role, not both: each has a file of its own.", true);
  const files = instructionFiles(provider && providerNamed(provider, knownProviders()).name, role && checkedName(role));
  const file = join(project ? projectFolder(checkoutOf(process.cwd())) : configFolder(), files.at(-1)!);
  mkdirSync(dirname(file), { recursive: true });
  const editor = process.env.VISUAL || process.env.EDITOR || "vi";
  const { status } = spawnSync("/bin/sh", ["-c", `${editor} "$0"`, file], { stdio: "inherit" });
  if (status !== 0) throw new Refusal(`${editor} failed. Set EDITOR, or edit ${file} yourself.`);
  return file;
}
