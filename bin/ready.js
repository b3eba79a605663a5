// Brings a clone up to date for `npm start`, `npm test` and `npm run bench`: installs what is missing, then builds.
// Each argument is a further folder whose packages are needed.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function run(file, args, cwd) {
  const { status } = spawnSync(file, args, { cwd, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

for (const folder of [root, ...process.argv.slice(2).map((path) => join(root, path))]) {
  const isInstalled =
    changedAt(join(folder, "node_modules/.package-lock.json")) >= changedAt(join(folder, "package-lock.json"));
  if (!isInstalled) run("npm", ["ci", "--include=dev"], folder);
}
run(process.execPath, ["esbuild.config.js"], root);
