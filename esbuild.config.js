import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { build } from "esbuild";

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  outdir: "dist",
  write: false,
  metafile: true,
  logLevel: "warning",
  // The server keeps its source in memory. Names stay, so that a stack trace in the log can be read.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  // Its CommonJS build loads its parts in a way that a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  external: ["better-sqlite3"],
};

/** Split, so that what is large and seldom used, such as the MCP SDK, loads on first use. */
const program = (name, source) =>
  build({
    ...common,
    entryPoints: { [name]: source },
    chunkNames: `${name}-[hash]`,
    format: "esm",
    splitting: true,
    banner: {
      js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
    },
  });

const staticKinds = ["html", "svg", "png", "txt", "webmanifest"];
/** All that the page needs, its font too, so that it asks nothing of any other host. */
const page = build({
  entryPoints: ["app.tsx", "app.css", "sw.ts", "static/*"].map((name) => `src/web/${name}`),
  entryNames: "[name]",
  assetNames: "[name]",
  loader: { ".woff2": "file", ...Object.fromEntries(staticKinds.map((kind) => [`.${kind}`, "copy"])) },
  outdir: "dist/web",
  bundle: true,
  minify: true,
  target: "es2023",
  write: false,
  logLevel: "warning",
});

const builds = await Promise.all([
  program("server", "src/upgrade/boot.ts"),
  program("serve", "src/server/main.ts"),
  program("trial", "src/upgrade/trial.ts"),
  program("cli", "src/cli/main.ts"),
  program("scripted-agent", "src/demo/scripted-agent.ts"),
  // CommonJS starts faster and takes less memory.
  build({
    ...common,
    entryPoints: {
      "quick-attach": "src/cli/quick-attach.ts",
      room: "src/room/thread.ts",
      schemas: "src/work/schema-thread.ts",
      watcher: "src/checkout/watcher-thread.ts",
    },
    format: "cjs",
    outExtension: { ".js": ".cjs" },
  }),
]);

// What a server copies for itself as it starts: see src/upgrade/own-copy.ts.
const outputs = builds.flatMap(({ outputFiles }) => outputFiles);
const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const sources = inputs.filter((path) => !path.includes("node_modules/")).map((path) => readFileSync(path, "utf8"));
const isLoadedByName = (name) =>
  common.external.includes(name) ||
  sources.some((text) => new RegExp(`(require|resolve|\\))\\("${name}["/]`).test(text));
const runtime = {
  files: outputs
    .map(({ path }) => relative("dist", path))
    .filter((name) => !/^(cli|trial|quick-attach)\b|\//.test(name)),
  packages: Object.keys(dependencies).filter(isLoadedByName),
};

/** esbuild escapes all but regular expressions. One wide character makes V8 keep a file's whole source at double size. */
const inAscii = ({ path, text }) => ({
  path,
  contents: text.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
});

// Running servers have hard links to these files, so each is replaced and never rewritten.
mkdirSync("dist/web", { recursive: true });
const { outputFiles: pageFiles } = await page;
for (const { path, contents } of [
  ...outputs.map(inAscii),
  ...pageFiles,
  { path: "dist/runtime.json", contents: JSON.stringify(runtime) },
]) {
  writeFileSync(`${path}.${process.pid}`, contents);
  renameSync(`${path}.${process.pid}`, path);
}

writeFileSync("dist/agentmux.1", execFileSync(process.execPath, ["bin/agentmux.cjs", "man"]));
