// Tab in bash, zsh and fish. Each shell's script hands over the line so far, and gets the words that may come next.

import type { Command } from "../commands/command.js";
import { type Candidate, choicesFor, fieldAwaited, flagsOf, namesPartOfRoom } from "../commands/completion.js";
import type { Field } from "../commands/grammar.js";
import { commonOptions } from "../commands/grammar.js";
import { topics } from "../commands/topics.js";
import { settingsSchema } from "../settings/schema.js";
import { wordsOf } from "../shared/command-line.js";
import { defaultRoom } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { askRoom, runningRooms } from "../shared/socket/connection.js";
import { firstSentence, oneLine } from "../shared/text.js";
import { configHere } from "./here.js";

type Choice = Omit<Candidate, "start">;

/** The whole answer where a path comes next. The shells complete those best themselves. */
const anyPath = ":path";

export const scripts = {
  bash: `_agentmux() {
  local word rest
  COMPREPLY=()
  while IFS=$'\\t' read -r word rest; do
    if [ "$word" = ${anyPath} ]; then compopt -o default 2>/dev/null; else COMPREPLY+=("$(printf %q "$word")"); fi
  done < <(agentmux completion bash --line "\${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
}
complete -F _agentmux agentmux`,

  zsh: `#compdef agentmux
_agentmux() {
  local word note
  local -a choices
  agentmux completion zsh --line "\${(j: :)words[1,CURRENT-1]} $PREFIX" 2>/dev/null | while IFS=$'\\t' read -r word note; do
    choices+=("\${\${word//\\\\/\\\\\\\\}//:/\\\\:}\${note:+:$note}")
  done
  if [[ $choices[1] == '\\${anyPath}' ]]; then _files; else _describe agentmux choices; fi
}
# From a folder of $fpath, this file is the function's body.
if [[ $funcstack[1] == _agentmux ]]; then _agentmux "$@"; else compdef _agentmux agentmux; fi`,

  fish: `function __agentmux_complete
  set -l choices (agentmux completion fish --line (commandline -cp | string collect) 2>/dev/null)
  if test "$choices[1]" = ${anyPath}
    __fish_complete_path (commandline -ct)
  else
    string join \\n -- $choices
  end
end
complete -c agentmux -f -a '(__agentmux_complete)'`,
};

const bare = (texts: readonly string[]): Choice[] => texts.map((text) => ({ text, note: "" }));

/** The last is the one being typed. It may be empty, or have an open quote. */
function wordsSoFar(line: string): string[] {
  for (const closing of ["", "'", '"']) {
    try {
      return wordsOf(`${line}\0${closing}`).map((word) => word.replace("\0", ""));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return [""];
}

/** A command's first word, or after that its second. */
function commandWords(commands: readonly Command[], first: string | undefined): Choice[] {
  const start = first === undefined ? "" : `${first} `;
  const family = commands.filter(({ name }) => name.startsWith(start));
  const wordOf = ({ name }: Command): string => name.slice(start.length).split(" ")[0]!;
  return [...new Set(family.map(wordOf))].map((text) => {
    const own = family.filter((command) => wordOf(command) === text);
    const whole = own.find(({ name }) => name === start + text);
    return { text, note: whole ? firstSentence(whole.summary) : own.map(({ name }) => name.split(" ")[1]).join(", ") };
  });
}

async function valuesFor(field: Field, command: Command, room: string): Promise<readonly string[]> {
  const { name, value } = field;
  if (/^(file|dir|paths?|artifacts)$/.test(name) || /^(FILE|PATH|FOLDER|DIR)\b/.test(value)) return [anyPath];
  if (namesPartOfRoom(field)) {
    const status = (await runningRooms()).find((each) => each.room === room);
    if (!status) return [];
    const { windows } =
      name === "window" ? await askRoom<{ windows: { name: string }[] }>(room, "window list", {}) : { windows: [] };
    const namesOf = (parts: readonly { name: string }[]): string[] => parts.map((part) => part.name);
    return choicesFor(field, { panes: namesOf(status.panes), windows: namesOf(windows) });
  }
  if (command.name === "config show") return Object.keys(settingsSchema.shape);
  if (name === "layout" || command.name === "layout save") return Object.keys(configHere().settings.layouts);
  if (name !== "provider" && name !== "agents") return field.choices;
  const { providers, settings } = configHere().current;
  const named = Object.keys(settings.agents).filter((agent) => name === "agents" && settings.agents[agent]!.provider);
  return [...new Set([...providers.map((provider) => provider.name), ...named])];
}

async function choicesAfter(typed: readonly string[], partial: string, all: readonly Command[]): Promise<Choice[]> {
  const commands = all.filter(({ isInternal }) => !isInternal);
  const isRoomFlag = (word: string | undefined): boolean => word === "-r" || word === "--room";
  if (isRoomFlag(typed.at(-1))) return bare((await runningRooms()).map(({ room }) => room));
  const room = typed.find((_, at) => isRoomFlag(typed[at - 1]));
  const given = typed.filter((word, at) => !isRoomFlag(word) && !isRoomFlag(typed[at - 1]) && word !== "--json");
  // With no command's name, the command is `up`.
  const words = (given[0] ?? partial).startsWith("-") ? ["up", ...given] : given;
  if (words.length === 0) return commandWords(commands, undefined);
  if (words[0] === "help") return [...commandWords(commands, words[1]), ...bare(words[1] ? [] : Object.keys(topics))];
  const named = (count: number): Command | undefined =>
    commands.find(({ name }) => name === words.slice(0, count).join(" "));
  const command = named(2) ?? named(1);
  const family = words.length === 1 ? commandWords(commands, words[0]) : [];
  if (!command) return family;
  const field = fieldAwaited(command, words.slice(command.name.split(" ").length), partial);
  if (field) return [...family, ...bare(await valuesFor(field, command, room ?? defaultRoom()))];
  const common = commonOptions.map(({ flags, description }) => ({ text: /--\w+/.exec(flags)![0], note: description }));
  return [...family, ...flagsOf(command), ...common, { text: "--help", note: "" }];
}

/** A line for each word, with its note after a tab. */
export async function completions(line: string, commands: readonly Command[]): Promise<string> {
  const words = wordsSoFar(line);
  const partial = words.at(-1)!;
  const choices = await choicesAfter(words.slice(1, -1), partial, commands);
  if (choices.some(({ text }) => text === anyPath)) return anyPath;
  return choices
    .filter(({ text }) => text.startsWith(partial) && !/\p{Cc}/u.test(text))
    .map(({ text, note }) => (note ? `${text}\t${oneLine(note)}` : text))
    .join("\n");
}
