import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { builtInProviders } from "../../providers/index.js";
import type { Provider } from "../../providers/provider.js";
import { needsConsent } from "../agents/installer.js";
import { programOf } from "../agents/occupants.js";
import { settingsProblem } from "../commands/bindings.js";
import { commands } from "../commands/table.js";
import { builtFile } from "../shared/build.js";
import { failureOf } from "../shared/refusal.js";
import { ask, connectToRoom } from "../shared/socket/connection.js";
import type { RoomStatus } from "../shared/socket/status.js";
import { counted, oneLine } from "../shared/text.js";
import { version } from "../shared/version.js";
import { checkedTerminalSize, hasTerminal } from "./attach.js";
import { configHere, knownProviders } from "./here.js";

export interface Check {
  readonly name: string;
  /** Only `fail` stops agentmux from working. */
  readonly verdict: "ok" | "note" | "warn" | "fail";
  readonly notes: readonly string[];
}

type Finding = [verdict: Check["verdict"], ...notes: string[]];

const answerMsMax = 20_000;
const run = async (file: string, args: readonly string[], cwd?: string): Promise<string> =>
  (await promisify(execFile)(file, args, { cwd, timeout: answerMsMax })).stdout.trim();

export function examine(room: string): Promise<Check[]> {
  let providers = builtInProviders;
  try {
    providers = knownProviders();
  } catch {
    // The check of the settings reports it.
  }
  const checks: [string, () => Finding | Promise<Finding>][] = [
    ["node", checkNode],
    ["native modules", checkNativeModules],
    [
      "git",
      () =>
        run("git", ["--version"]).then(
          (text): Finding => ["ok", text],
          (): Finding => ["warn", "not on the PATH. Install it to see what agents change"],
        ),
    ],
    ["terminal", checkTerminal],
    ["settings", checkSettings],
    ["room", () => checkRoom(room)],
    ...providers.map((provider): [string, () => Promise<Finding>] => [provider.name, () => checkProvider(provider)]),
  ];
  return Promise.all(
    checks.map(async ([name, check]) => {
      const [verdict, ...notes] = await Promise.resolve()
        .then(check)
        .catch((error): Finding => ["fail", oneLine(failureOf(error).message, 400)]);
      return { name, verdict, notes };
    }),
  );
}

function checkNode(): Finding {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  return major > 20 || (major === 20 && minor >= 19)
    ? ["ok", process.version]
    : ["fail", `${process.version}. Install Node 20.19 or newer`];
}

function checkSettings(): Finding {
  const config = configHere().check();
  const { userPath, projectFile } = config;
  const problem = settingsProblem(config, commands);
  if (problem) return ["warn", userPath, problem];
  return ["ok", userPath, ...(existsSync(projectFile) ? [projectFile] : [])];
}

/** In a process of their own: one that was built for another Node can crash it. */
function checkNativeModules(): Promise<Finding> {
  const folder = dirname(builtFile("server.js"));
  return run(process.execPath, ["-e", 'require("node-pty"); new (require("better-sqlite3"))(":memory:")'], folder).then(
    () => ["ok", "node-pty and better-sqlite3 load"],
    () => ["fail", `node-pty or better-sqlite3 does not load. Run npm rebuild in ${dirname(folder)}`],
  );
}

function checkTerminal(): Finding {
  if (!hasTerminal()) return ["note", "none here, so up needs --detach"];
  const { cols, rows } = checkedTerminalSize("");
  const { TERM = "no TERM", COLORTERM, TMUX, LC_ALL, LC_CTYPE, LANG } = process.env;
  const problems = [
    /utf-?8/i.test(LC_ALL || LC_CTYPE || LANG || "")
      ? ""
      : "The locale is not UTF-8, and programs in panes may garble text. Set LANG.",
    TMUX ? "Inside tmux, Shift-Enter and copying need: set -s extended-keys on; set -s set-clipboard on" : "",
  ].filter(Boolean);
  return [
    problems.length > 0 ? "warn" : "ok",
    oneLine(`${TERM}, ${cols}x${rows}${COLORTERM ? `, ${COLORTERM}` : ""}`),
    ...problems,
  ];
}

async function checkRoom(room: string): Promise<Finding> {
  const socket = await connectToRoom(room);
  if (!socket) return ["note", `${room} is not running`];
  socket.setTimeout(answerMsMax, () => socket.destroy());
  const health = await ask<RoomStatus & { damage: string | null }>(socket, room, "health", {}).finally(() =>
    socket.destroy(),
  );
  if (health.damage)
    return ["fail", `${room}'s database is damaged: ${health.damage}. Copy room.db aside, then run down`];
  const problems = [
    ...(health.joined?.problem ? [health.joined.problem] : []),
    ...(health.version === version
      ? []
      : [`Its server is agentmux ${health.version} and this is ${version}. down and up bring them level.`]),
    ...health.panes
      .filter(({ provider, state }) => provider && state === "unknown")
      .map(({ name }) => `${name} shows an unknown screen. Record it with: record ${name}`),
  ];
  return [
    problems.length > 0 ? "warn" : "ok",
    `${room}: ${counted(health.panes.length, "pane")}, ${health.joined ? `joined to ${health.joined.url}` : "database intact"}`,
    ...problems,
  ];
}

async function checkProvider(provider: Provider): Promise<Finding> {
  const { name, testedVersion, install, needs = [] } = provider;
  const path = process.env.PATH ?? "";
  const program = programOf(provider, path);
  const about = [
    abilitiesOf(provider),
    ...(testedVersion || !builtInProviders.includes(provider)
      ? []
      : ["Built from its documentation. Not run against the real program, and not tested."]),
  ];
  if (!program) return ["note", `not installed: ${install}`, ...about];
  const found = /\d+\.\d+\.\d+/.exec(await run(program, ["--version"]).catch(() => ""))?.[0] ?? "an unknown version";
  const problems = [
    ...(testedVersion && found !== testedVersion
      ? [`The tested version is ${testedVersion}. If a screen has changed, wakes are held and you are told.`]
      : []),
    ...needs
      .filter((tool) => !programOf({ programs: [tool] }, path))
      .map((tool) => `It needs ${tool}, which is not on the PATH.`),
    ...(needsConsent(provider, process.env) ? [`It needs a setup, once: agentmux install ${name}`] : []),
  ];
  return [
    problems.length > 0 ? "warn" : "ok",
    `${found}${found === testedVersion ? " (tested)" : ""} at ${program}`,
    ...problems,
    ...about,
  ];
}

function abilitiesOf({ hookCarriesMail, lacksToolHooks, testedVersion }: Provider): string {
  const mail = hookCarriesMail ? "Gets mail with its wake" : "Is woken to call inbox";
  return `${mail}. ${lacksToolHooks ? "Cannot be steered in mid-task, and its edits cannot be refused." : `${testedVersion ? "Can" : "Should be able to"} be steered in mid-task.`}`;
}
