import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { projectRoot, World } from "../support/world.js";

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

test("the packed program plays its demo outside the checkout, with only its declared dependencies", async () => {
  const world = new World();
  await run("tar", ["-xzf", await pack(world), "-C", world.root]);
  const installed = join(world.root, "package");
  expect(readdirSync(installed).filter((name) => ["src", "test", "panes"].includes(name))).toEqual([]);
  const { bin, dependencies, version } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  for (const name of Object.keys(dependencies)) {
    const link = join(installed, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(projectRoot, "node_modules", name), link);
  }
  rmSync(join(world.bin, "agentmux"));
  symlinkSync(join(installed, bin.agentmux), join(world.bin, "agentmux"));

  expect(await world.run("--version")).toBe(`${version}\n`);
  expect(await world.run("demo")).toMatch(/writer hands the stick to reviewer.*Approved/s);
  expect(await world.run("doctor")).toMatch(/^ok +native modules/m);
  const terminal = await world.open(["up", "--cmd", "cat"]);
  terminal.type("/who\r");
  await terminal.shows("human");
});
