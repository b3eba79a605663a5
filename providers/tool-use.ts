import { serverName } from "./connection.js";
import { type Fields, fieldsOf, textOf } from "./payload.js";
import type { ToolUse } from "./provider.js";

/** What one CLI calls its tools. */
export interface ToolNames {
  /** What comes before the name of one of our MCP tools. */
  readonly ourPrefix: string;
  readonly shells: readonly string[];
  readonly editors: readonly string[];
}

export const claudeStyleTools: ToolNames = {
  ourPrefix: `mcp__${serverName}__`,
  shells: ["Bash", "PowerShell"],
  editors: ["Write", "Edit", "MultiEdit", "NotebookEdit", "apply_patch"],
};

/** The tool call in a hook's payload, if it names one. */
export function toolUseIn(payload: Fields, names: ToolNames): ToolUse | undefined {
  const [name, cwd, fields] = [textOf(payload.tool_name), textOf(payload.cwd), fieldsOf(payload.tool_input)];
  if (!name) return undefined;
  const tool = { name, isOurs: name.startsWith(names.ourPrefix), cwd };
  if (names.editors.includes(name)) return { ...tool, paths: editedPaths(fields) };
  if (!names.shells.includes(name)) return tool;
  const folder = textOf(fields.workdir, fields.dir_path, fields.directory, fields.working_directory, fields.cwd);
  const start = folder && cwd && !folder.startsWith("/") ? `${cwd}/${folder}` : (folder ?? cwd);
  return { ...tool, cwd: start, command: textOf(fields.command, fields.CommandLine) };
}

function editedPaths(input: Fields): string[] {
  const path = textOf(input.file_path, input.filePath, input.notebook_path, input.path, input.TargetFile);
  if (path) return [path];
  return patchedPaths(textOf(input.command, input.patchText, input.patch) ?? "");
}

/** The files that a patch in Codex's format names. */
export function patchedPaths(patch: string): string[] {
  const headings = patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return Array.from(headings, ([, name]) => name!.trim());
}
