import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { until } from "../support/until.js";
import { projectRoot } from "../support/world.js";
import { testCheckout } from "./test-checkout.js";

function watching(work, more = {}) {
  const news = [];
  const workerData = { checkout: work.path, env: {}, dataFolder: work.at("data"), ...more };
  const worker = new Worker(join(projectRoot, "dist/watcher.cjs"), { workerData });
  worker.on("message", (each) => news.push(each));
  onTestFinished(() => worker.terminate());
  const ofType = (type) => news.filter((each) => each.type === type);
  const changed = () => ofType("changed").flatMap(({ changes }) => [...changes.keys()]);
  return { ofType, changed };
}

test("ignored folders are not watched and ignored files not reported, as .gitignore changes", async () => {
  const work = await testCheckout();
  for (const name of ["src/a", "logs/a.log", "vendor/deep/a", "data/room.db"]) work.write(name, "");
  work.write(".gitignore", "vendor/\nbuild/\n*.log\n");
  const { ofType, changed } = watching(work);
  expect((await until(() => ofType("ready")[0])).folders).toBe(3);
  for (const name of ["vendor/b", "build/b", "src/b.log", "data/room.db", ".git/b", "logs/b"]) work.write(name, "x");
  await until(() => changed().includes("logs/b"));
  expect(changed()).toEqual(["logs/b"]);
  work.write(".gitignore", "build/\n");
  await until(() => ofType("ready")[1]);
  work.write("vendor/deep/a", "x");
  await until(() => changed().includes("vendor/deep/a"));
});

test("with too many folders it says so, and goes on with those it has", async () => {
  const work = await testCheckout();
  for (const name of ["a/x", "b/x", "c/x"]) work.write(name, "");
  const { ofType, changed } = watching(work, { foldersMax: 2 });
  await until(() => ofType("ready")[0]);
  expect(ofType("degraded")[0].reason).toBe("it has more than 2 folders");
  work.write("top", "x");
  await until(() => changed().includes("top"));
});
