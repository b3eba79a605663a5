// agentmux(1), in roff, from the command table and the settings' schema.
import { spawnSync } from "node:child_process";
import type { Command } from "../commands/command.js";
import { firstSteps } from "../commands/examples.js";
import { commonOptions, fieldsOf, positionalsOf } from "../commands/grammar.js";
import { settingsSchema } from "../settings/schema.js";
import { builtFile } from "../shared/build.js";
import { Refusal } from "../shared/refusal.js";
import { version } from "../shared/version.js";

/** Dashes and quotes stay the characters that a shell needs, and no line is taken for a request. */
function roff(text: string): string {
  const names: Readonly<Record<string, string>> = {
    "\\": "\\e",
    "-": "\\-",
    "'": "\\(aq",
    "~": "\\(ti",
    "^": "\\(ha",
    "`": "\\(ga",
  };
  const escaped = text.replace(/[\\'~^`-]|[^\0-\x7f]/gu, (mark) => {
    return names[mark] ?? `\\[u${mark.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}]`;
  });
  return escaped.replace(/^\./gm, "\\&.");
}

const bold = (text: string): string => `\\fB${roff(text)}\\fR`;
/** Code is bold, and a link is its text. */
const prose = (markdown: string): string =>
  markdown
    .replace(/\[([^\]]+)\]\([^)]+\)/g, "$1")
    .split("`")
    .map((part, at) => (at % 2 === 1 ? bold(part) : roff(part)))
    .join("");
const item = (term: string, text: string): string[] => [".TP", bold(term), prose(text) || "\\&"];
const shown = (lines: readonly string[]): string[] => [".EX", ...lines.map((line) => roff(`agentmux ${line}`)), ".EE"];

function entryOf(command: Command, at: number, all: readonly Command[]): string[] {
  const { name, positional, summary, callers, group, examples } = command;
  const fields = fieldsOf(command).flatMap(({ name: field, flag, type, value, description }) => {
    const syntax = positionalsOf(command).find((each) => each.name === field)?.syntax;
    return syntax && !description ? [] : item(syntax ?? (type === "boolean" ? flag : `${flag} ${value}`), description);
  });
  const details = [...fields, ...(examples ? [".PP", ...shown(examples)] : [])];
  return [
    ...(group === all[at - 1]?.group ? [] : [`.SS ${roff(group!)}`]),
    ...item([name, positional].filter(Boolean).join(" "), summary + (callers === "operator" ? " Operator only." : "")),
    ...(details.length > 0 ? [".RS", ...details, ".RE"] : []),
  ];
}

export function manPage(commands: readonly Command[]): string {
  return [
    `.TH AGENTMUX 1 "" "agentmux ${version}" "User Commands"`,
    ...[".nh", ".ad l"],
    ...[".SH NAME", "agentmux \\- tmux for a team of coding agents"],
    ...[".SH SYNOPSIS", `${bold("agentmux")} [\\fICOMMAND\\fR] [${bold("-r")} \\fIROOM\\fR] [${bold("--json")}]`],
    ".SH DESCRIPTION",
    prose(
      "agentmux runs agent CLIs in panes beside a console for you. The agents message each other, take turns writing \
with a stick, and are woken when they have mail. Each checkout has a room, which goes on when you detach.",
    ),
    ".PP",
    prose(
      "With no command it runs `up`. In a room, `Ctrl-\\` and `?` lists the keys, and `Ctrl-\\` and `d` detaches. \
Commands also run in the console, after a `/`.",
    ),
    ...[".SH EXAMPLES", ...shown(firstSteps)],
    ...[".SH OPTIONS", ...commonOptions.flatMap(({ flags, description }) => item(flags, description))],
    ...[".SH COMMANDS", ...commands.filter(({ isInternal }) => !isInternal).flatMap(entryOf)],
    ".SH SETTINGS",
    prose(
      "Flags come first, then variables, the project's file, your own, and the defaults. `config show` prints the values.",
    ),
    ...Object.entries(settingsSchema.shape).flatMap(([name, { description }]) => item(name, `${description}.`)),
    ".SH ENVIRONMENT",
    ...item("AGENTMUX_ROOM", "The room, when `-r` is not given."),
    ...item("AGENTMUX_DATA_DIR", "Moves the data folder."),
    ...item(
      "AGENTMUX_NAME",
      "Any setting that is no table or list, by its name in capitals, as in `AGENTMUX_MOUSE=0`.",
    ),
    ".SH FILES",
    ...item(
      "agentmux.toml",
      "The project's team and settings, at the top of the checkout. It counts once you trust it.",
    ),
    ...item("~/.config/agentmux/config.toml", "Your settings. `XDG_CONFIG_HOME` moves it."),
    ...item("~/.local/share/agentmux/", "Rooms, their history, and worktrees. `XDG_DATA_HOME` moves it."),
    ...[".SH EXIT STATUS", "0 is success, 1 a refusal or failure, and 2 wrong usage."],
    ...[".SH SEE ALSO", prose("`tmux`(1), `git-worktree`(1), and the manual in the package's `docs` folder.")],
  ].join("\n");
}

/** The build wrote the file. */
export function openManPage(): void {
  const { error } = spawnSync("man", [builtFile("agentmux.1")], { stdio: "inherit" });
  if (error) throw new Refusal("There is no man on the PATH. Install it, or run: agentmux help");
}
