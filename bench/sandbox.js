import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { waitMsMax } from "./waiting.js";

const privateFolders = {
  HOME: "home",
  TMPDIR: "tmp",
  XDG_RUNTIME_DIR: "run",
  XDG_CONFIG_HOME: "config",
  XDG_DATA_HOME: "data",
  XDG_STATE_HOME: "state",
  XDG_CACHE_HOME: "cache",
};

/** A folder and an environment for one run, so that it touches none of the user's settings or servers. */
export function createSandbox(parent) {
  const folder = mkdtempSync(join(parent, "r"));
  const subfolder = (name) => mkdirSync(join(folder, name), { recursive: true, mode: 0o700 });
  const env = {
    ...Object.fromEntries(Object.entries(privateFolders).map(([variable, name]) => [variable, subfolder(name)])),
    PATH: `${subfolder("bin")}:${process.env.PATH}`,
    TERM: "xterm-256color",
    COLORTERM: "truecolor",
    LANG: "C.UTF-8",
    SHELL: "/bin/sh",
  };
  return {
    folder,
    env,
    write(name, text, mode) {
      writeFileSync(join(folder, name), text, { mode });
      return join(folder, name);
    },
    async run(file, ...args) {
      return (await promisify(execFile)(file, args, { env, cwd: folder, timeout: waitMsMax })).stdout;
    },
  };
}
