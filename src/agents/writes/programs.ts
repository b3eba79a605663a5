// What the well-known programs do with their arguments. docs/stick.md lists them.
import { basename } from "node:path";
import { patchedPaths } from "../../../providers/tool-use.js";
import { shellStepsMax } from "../../shared/limits.js";
import { readArguments, unknown } from "./arguments.js";
import type { Write } from "./write.js";

export interface Input {
  /** A here-document, or what `echo` printed. */
  readonly text?: string | undefined;
  /** Stand-ins for the file names that `find` and its like printed. */
  readonly names?: readonly string[] | undefined;
}

/** Paths are as the command gave them. */
interface Effect {
  readonly writes?: readonly Write[];
  /** Where it does all this, if not in the shell's folder. */
  readonly folder?: string | undefined;
  /** What it runs in turn. */
  readonly commands?: readonly (readonly string[])[];
  readonly script?: string | undefined;
  readonly output?: Input;
}

type Program = (words: readonly string[], input: Input) => Effect;

const contents = (...paths: (string | undefined)[]): Effect => ({
  writes: paths.flatMap((path) => (path === undefined || path === "-" ? [] : { path })),
});
const names = (paths: readonly string[]): Write[] => paths.map((path) => ({ path, isOfName: true }));
const below = (paths: readonly string[]): string[] => (paths.length > 0 ? paths : ["."]).map((path) => `${path}/*`);

const writesOperands =
  (valued = "", skipped = 0): Program =>
  (words) =>
    contents(...readArguments(words, valued).operands.slice(skipped));

const writesOption =
  (options: string): Program =>
  (words) =>
    contents(readArguments(words, options).option(...options.split(" ")));

const removes: Program = (words) => ({ writes: names(readArguments(words).operands) });

function transfer(words: readonly string[], valued = ""): { sources: readonly string[]; target: string | undefined } {
  const { operands, option } = readArguments(words, `-t --target-directory -S --suffix ${valued}`);
  const folder = option("-t", "--target-directory");
  if (folder !== undefined) return { sources: operands, target: folder };
  return { sources: operands.slice(0, -1), target: operands.length > 1 ? operands.at(-1) : undefined };
}

const copies: Program = (words) => contents(transfer(words, "-m -o -g").target);

const moves: Program = (words) => {
  const { sources, target } = transfer(words);
  return { writes: [...names(sources), ...contents(target).writes!] };
};

/** `-i` takes its suffix in the same word, so `-i.bak` must not be read as a row of options. */
const editsInPlace =
  (inPlace: RegExp, scripts: string): Program =>
  (words) => {
    if (!words.some((word) => inPlace.test(word))) return {};
    const others = words.map((word) => (inPlace.test(word) ? word.replace(/^(-[^-i]*i).+/, "$1") : word));
    const { operands, has } = readArguments(others.filter(Boolean), scripts);
    return contents(...operands.slice(has(...scripts.split(" ")) ? 0 : 1));
  };

const wraps =
  (valued = "", folderOptions = "", skipped = 0): Program =>
  (words) => {
    const { operands, option } = readArguments(words, `${valued} ${folderOptions}`, true);
    const start = operands.findIndex((word, at) => at >= skipped && !/^(\w+=|-$)/.test(word));
    return { commands: start < 0 ? [] : [operands.slice(start)], folder: option(...folderOptions.split(" ")) };
  };

const shell: Program = (words, { text }) => {
  const { operands, has } = readArguments(words, "-o -O", true);
  return { script: has("-c") ? operands[0] : operands.length === 0 ? text : undefined };
};

/** Names from a source that is not known are taken to be in the shell's folder, as they mostly are. */
const xargs: Program = (words, input) => {
  const { operands, option } = readArguments(words, "-I -n -P -L -d -s -E -a --max-args --max-procs", true);
  const given = input.names ?? input.text?.split(/\s+/, shellStepsMax).filter(Boolean) ?? below([]);
  const mark = option("-I");
  return { commands: mark ? withEach(operands, mark, given) : [[...operands, ...given]] };
};

function withEach(command: readonly string[], mark: string, given: readonly string[]): string[][] {
  return given.map((name) => command.map((word) => word.split(mark).join(name)));
}

const find: Program = (words) => {
  const rest = words.filter((word) => !/^-[HLP]$/.test(word));
  const firstTest = rest.findIndex((word) => /^[-(!]/.test(word));
  const found = below(firstTest < 0 ? rest : rest.slice(0, firstTest));
  const commands = rest.flatMap((word, at) => {
    if (!/^-(exec|ok)(dir)?$/.test(word)) return [];
    const end = rest.findIndex((each, index) => index > at && (each === ";" || each === "+"));
    return withEach(rest.slice(at + 1, end < 0 ? undefined : end), "{}", found);
  });
  return { writes: rest.includes("-delete") ? names(found) : [], commands, output: { names: found } };
};

const gitWriters = new Set(
  "add am apply checkout cherry-pick clean commit merge mv pull rebase reset restore revert rm stash switch".split(" "),
);

const git: Program = (words) => {
  const { operands, option } = readArguments(words, "-C -c --git-dir --work-tree", true);
  const [verb = "", ...rest] = operands;
  const { has, operands: objects } = readArguments(rest, "-m --message");
  const onlyLooks =
    has("--dry-run", "--help", "-h") ||
    (verb === "stash" && ["list", "show"].includes(objects[0] ?? "")) ||
    (verb === "apply" && has("--check", "--stat", "--numstat", "--summary") && !has("--apply")) ||
    (["add", "clean", "mv", "rm"].includes(verb) && has("-n"));
  return gitWriters.has(verb) && !onlyLooks ? { ...contents(option("--work-tree") ?? "."), folder: option("-C") } : {};
};

const patch: Program = (words) => {
  const { operands, has, option } = readArguments(words, "-p -i -o -d --input --output --directory");
  if (has("--dry-run")) return {};
  return { ...contents(option("-o", "--output") ?? operands[0] ?? "."), folder: option("-d", "--directory") };
};

const tar: Program = ([first = "", ...rest]) => {
  const words = [first.startsWith("-") ? first : `-${first}`, ...rest];
  const { has, option } = readArguments(words, "-f --file -C --directory");
  if (has("-c", "--create")) return contents(option("-f", "--file"));
  return has("-x", "--extract") && !has("-O", "--to-stdout") ? contents(option("-C", "--directory") ?? ".") : {};
};

const applyPatch: Program = (words, { text }) => contents(...patchedPaths(words[0] ?? text ?? ""));
const passesOn: Program = (_, input) => ({ output: input });

const programs = new Map<string, Program>(
  Object.entries({
    "rm rmdir unlink": removes,
    "tee shred": writesOperands(),
    touch: writesOperands("-d -r -t --date --reference"),
    mkdir: writesOperands("-m --mode"),
    truncate: writesOperands("-s -r --size --reference"),
    "chown chgrp": writesOperands("", 1),
    // A mode such as -x looks like an option.
    chmod: (words) => contents(...words.filter((word) => !/^-([Rcfv]+$|-)/.test(word)).slice(1)),
    "cp install": copies,
    ln: (words) => contents(transfer(words).target ?? "."),
    mv: moves,
    dd: (words) => contents(words.find((word) => word.startsWith("of="))?.slice(3)),
    "sed gsed": editsInPlace(/^(-[nErsuz]*i|--in-place)/, "-e -f --expression --file"),
    "perl ruby": editsInPlace(/^-[0-9alnpw]*i/, "-e -E"),
    sort: (words, input) => ({ ...writesOption("-o --output")(words, input), output: input }),
    curl: (words) => contents(words.find((_, at) => /^(-[sSfL]*o|--output)$/.test(words[at - 1] ?? ""))),
    wget: writesOption("-O --output-document"),
    ...{ git, patch, tar, find, xargs },
    "apply_patch applypatch": applyPatch,
    "sh bash zsh dash ksh": shell,
    eval: (words) => ({ script: words.join(" ") }),
    "sudo doas": wraps("-u -g -p -C --user --group", "-D --chdir"),
    env: wraps("-u --unset", "-C --chdir"),
    command: (words, input) => (/^-[vV]/.test(words[0] ?? "") ? {} : wraps()(words, input)),
    "builtin exec nohup setsid": wraps(),
    "nice time stdbuf": wraps("-n -f -i -o -e"),
    timeout: wraps("-s -k --signal --kill-after", "", 1),
    echo: (words) => ({ output: { text: words.join(" ") } }),
    "cat grep head tail uniq": passesOn,
  } satisfies Record<string, Program>).flatMap(([spellings, program]) =>
    spellings.split(" ").map((name) => [name, program] as const),
  ),
);

export function effectOf([program = unknown, ...words]: readonly string[], input: Input): Effect {
  if (words.length === 1 && /^--(help|version)$/.test(words[0]!)) return {};
  return programs.get(basename(program))?.(words, input) ?? {};
}
