// What snapshots and the watcher cost in a large repository: node bench/turns.js [FILES]...
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { median, quantile, range } from "./numbers.js";
import { OuterTerminal } from "./outer-terminal.js";
import { anonymousMegabytes, cpuMs, readIfThere } from "./processes.js";
import { createSandbox } from "./sandbox.js";
import { until } from "./waiting.js";
import { keyMark } from "./workloads.js";

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [5000, 50_000];
const filesPerFolder = 20;
const rounds = 9;
const root = fileURLToPath(new URL("..", import.meta.url));
const agentmux = join(root, "bin/agentmux.cjs");
const scratch = mkdtempSync(join(tmpdir(), "agentmux-bench-"));

const folderOf = (file) => `d${Math.floor(file / filesPerFolder / 50)}/e${Math.floor(file / filesPerFolder) % 50}`;

function makeRepository(files, { folder, env }) {
  const repo = join(folder, "repo");
  for (const file of range(files)) {
    mkdirSync(join(repo, folderOf(file)), { recursive: true });
    writeFileSync(join(repo, folderOf(file), `f${file}.js`), `export const n = ${file};\n`);
  }
  writeFileSync(join(repo, ".gitignore"), "node_modules/\ndist/\n*.log\n.env\n");
  const settings = ["user.name=Bench", "user.email=bench@example.invalid", "gc.auto=0"].flatMap((each) => ["-c", each]);
  const git = (...args) => execFileSync("git", [...settings, ...args], { cwd: repo, env });
  git("init", "--quiet");
  git("add", "--all");
  git("commit", "--quiet", "--message", "all");
  return { repo, git };
}

async function msOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The server's own code, by itself. Each round edits ten files, and both sides see the same edits. */
async function snapshots(files, { repo, git }, sandbox) {
  const outfile = join(sandbox.folder, "snapshot.mjs");
  const contents = 'export * from "./shelf.ts"; export * from "./snapshot.ts";';
  const stdin = { contents, resolveDir: join(root, "src/checkout") };
  buildSync({ stdin, outfile, bundle: true, format: "esm", platform: "node" });
  const { Shelf, takeSnapshot } = await import(pathToFileURL(outfile));
  const shelf = new Shelf(repo, join(sandbox.folder, "room"));
  let tree;
  const snapshot = async () => ({ tree } = await takeSnapshot(shelf, tree));
  // Git rereads files that are as new as the index, which would slow its side down.
  await sleep(1100);
  git("status");
  const first = await msOf(snapshot);
  const times = { status: [], edited: [], unchanged: [], staged: [] };
  for (const round of range(rounds)) {
    const edited = range(10)
      .map((n) => (n * 499 + round) % files)
      .map((file) => join(repo, folderOf(file), `f${file}.js`));
    const edit = () => edited.map((file) => appendFileSync(file, "// more\n"));
    edit();
    times.status.push(await msOf(() => git("--no-optional-locks", "status", "--porcelain")));
    times.edited.push(await msOf(snapshot));
    times.unchanged.push(await msOf(snapshot));
    edit();
    git("add", ...edited);
    times.staged.push(await msOf(snapshot));
  }
  const [status, edited, unchanged, staged] = Object.values(times).map(median);
  return {
    "git status, ms": status,
    "snapshot of 10 edits, ms": edited,
    "  times git status": edited / status,
    "snapshot of 10 staged edits, ms": staged,
    "  times git status, staged": staged / status,
    "snapshot of no edit, ms": unchanged,
    "first snapshot, ms": first,
  };
}

function watchCount(pid) {
  const descriptors = readdirSync(`/proc/${pid}/fdinfo`).map((fd) => readIfThere(`/proc/${pid}/fdinfo/${fd}`));
  return descriptors.join("").split("inotify wd").length - 1;
}

/** Keys go to a `cat` pane before an agent joins, while its checkout is scanned, and afterwards. */
async function watcher(files, { repo }, sandbox) {
  mkdirSync(join(sandbox.env.XDG_CONFIG_HOME, "agentmux"));
  sandbox.write("config/agentmux/config.toml", "[providers.still]\ncommand = 'cat'\nidle = '^$'\n");
  const inRoom = (...args) => sandbox.run(process.execPath, agentmux, ...args, "-r", "bench");
  const up = [process.execPath, agentmux, "up", "--no-console", "--cmd", "echo typing; cat", "-r", "bench"];
  const terminal = new OuterTerminal(up, { folder: repo, env: sandbox.env });
  try {
    await terminal.untilShown(["typing"]);
    const { pid } = JSON.parse(await inRoom("status", "--json"));
    let keys = 0;
    const echoes = async (isDone) => {
      const times = [];
      terminal.hold();
      while (!isDone(times.length)) {
        times.push(await terminal.echoMs(keyMark(keys++ % 300)));
        await sleep(5 + Math.random() * 10);
      }
      await terminal.release();
      return [median(times), quantile(times, 0.99), Math.max(...times)].map((ms) => ms.toFixed(2)).join(" / ");
    };
    const before = await echoes((count) => count === 200);
    await sleep(10_000);
    const megabytes = anonymousMegabytes([pid]);
    const folders = Math.ceil(files / filesPerFolder) + Math.ceil(files / filesPerFolder / 50) + 1;
    await inRoom("add", "still", "--dir", `still=${repo}`);
    let startUp;
    const scan = msOf(() => until("every folder's watch", () => sleep(80).then(() => watchCount(pid) >= folders)));
    const scanned = scan.then((ms) => {
      startUp = ms;
    });
    const [during] = await Promise.all([echoes((count) => count > 0 && startUp), scanned]);
    await sleep(2000);
    const after = await echoes((count) => count === 200);
    await sleep(25_000);
    const idleFrom = cpuMs([pid]);
    await sleep(5000);
    return {
      "first snapshot and scan, ms": startUp,
      watches: watchCount(pid),
      "added memory, MB": anonymousMegabytes([pid]) - megabytes,
      "idle CPU, ms/s": (cpuMs([pid]) - idleFrom) / 5,
      "echo before, p50 / p99 / max ms": before,
      "echo during the scan": during,
      "echo while watching": after,
    };
  } finally {
    await inRoom("down");
    await terminal.close();
  }
}

try {
  const table = {};
  for (const files of sizes) {
    const sandbox = createSandbox(scratch);
    Object.assign(process.env, sandbox.env);
    const repository = makeRepository(files, sandbox);
    const figures = {
      ...(await snapshots(files, repository, sandbox)),
      ...(await watcher(files, repository, sandbox)),
    };
    for (const [name, value] of Object.entries({ ...figures, "load average": loadavg()[0] })) {
      table[name] = { ...table[name], [`${files} files`]: typeof value === "number" ? +value.toFixed(2) : value };
    }
  }
  console.table(table);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
