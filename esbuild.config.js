import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  outdir: "dist",
  write: false,
  logLevel: "warning",
  // The server keeps its source in memory. Names stay, so that a stack trace in the log can be read.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  external: ["better-sqlite3"],
};

const builds = await Promise.all([
  // Split, so that the MCP SDK is a file of its own that loads on first use.
  build({
    ...common,
    entryPoints: { server: "src/server/main.ts", "scripted-agent": "src/demo/scripted-agent.ts" },
    format: "esm",
    splitting: true,
    banner: {
      js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
    },
  }),
  // CommonJS starts faster and takes less memory.
  build({
    ...common,
    entryPoints: { cli: "src/cli/main.ts", "quick-attach": "src/cli/quick-attach.ts", room: "src/room/worker.ts" },
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    define: { "import.meta.url": "moduleUrl" },
    banner: { js: 'const moduleUrl = require("node:url").pathToFileURL(__filename);' },
  }),
]);

// A room may be running from this folder. Each file is replaced whole, and the chunks that it has yet to load stay.
mkdirSync("dist", { recursive: true });
for (const { path, contents } of builds.flatMap(({ outputFiles }) => outputFiles)) {
  writeFileSync(`${path}.${process.pid}`, contents);
  renameSync(`${path}.${process.pid}`, path);
}
