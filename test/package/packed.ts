// The program as a user gets it: packed, and unpacked outside the checkout.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { projectRoot } from "../support/world.js";

const run = promisify(execFile);

/** Packing empties dist/, which other tests are using, so it is done in a copy. */
async function pack(world) {
  const copy = join(world.root, "copy");
  const leftOut = ["node_modules", "dist", "test", ".git"];
  for (const name of readdirSync(projectRoot).filter((each) => !leftOut.includes(each))) {
    cpSync(join(projectRoot, name), join(copy, name), { recursive: true });
  }
  symlinkSync(join(projectRoot, "node_modules"), join(copy, "node_modules"));
  // A lock file that looked new would have the linked packages installed again.
  utimesSync(join(copy, "package-lock.json"), 0, 0);
  const env = { HOME: world.home, PATH: process.env.PATH };
  const { stdout } = await run("npm", ["pack", "--offline", "--silent", "--pack-destination", world.root], {
    cwd: copy,
    env,
  });
  rmSync(copy, { recursive: true });
  return join(world.root, stdout.trim());
}

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** With only its declared dependencies. */
async function unpack(world, folder) {
  await run("tar", ["-xzf", await pack(world), "-C", world.root]);
  for (const name of Object.keys(manifestIn(folder).dependencies)) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(projectRoot, "node_modules", name), link);
  }
}

/**
 * Puts it on the world's PATH, or a copy of the global install that `.ci/installs` names. Resolves to its folder and
 * version.
 */
export async function installPacked(world) {
  const folder = join(world.root, "package");
  const { TEST_PROGRAM } = process.env;
  if (TEST_PROGRAM) cpSync(join(realpathSync(TEST_PROGRAM), "../.."), folder, { recursive: true });
  else await unpack(world, folder);
  const { bin, version } = manifestIn(folder);
  rmSync(join(world.bin, "agentmux"));
  symlinkSync(join(folder, bin.agentmux), join(world.bin, "agentmux"));
  return { folder, version };
}
