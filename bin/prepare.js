// npm runs this after an install in a clone, before packing, and in its own clone of a git URL.
import { execFileSync } from "node:child_process";

const run = (file, ...args) => execFileSync(file, args, { stdio: ["ignore", 2, 2] });

// For a global install from git, npm leaves its clone without the packages that the build needs.
if (process.env.npm_config_global === "true") {
  run("npm", "ci", "--include=dev", "--ignore-scripts", "--global=false");
}
run(process.execPath, "esbuild.config.js");
