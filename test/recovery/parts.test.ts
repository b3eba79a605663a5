import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { mapped } from "../../panes/layout.js";
import { fromPs } from "../../src/recovery/leftovers.js";
import { withoutSecrets, withSecrets } from "../../src/recovery/secrets.js";

test("secrets are stored by reference or not at all, and other variables as they are", () => {
  const own = {
    MAX_THINKING_TOKENS: "4000",
    CONFIG_PATH: "/etc/app",
    OPENAI_API_KEY: "",
    ANTHROPIC_API_KEY: "of-work",
    gh_token: "typed",
    DATABASE_URL: "postgres://me:pw@localhost/app",
    PLAIN: "copied",
  };
  const stored = withoutSecrets(own, { WORK: "of-work", MY_SECRET: "copied", ANTHROPIC_API_KEY: "private" });
  expect(stored).toEqual({
    env: { MAX_THINKING_TOKENS: "4000", CONFIG_PATH: "/etc/app", OPENAI_API_KEY: "" },
    secrets: { ANTHROPIC_API_KEY: "WORK", gh_token: null, DATABASE_URL: null, PLAIN: "MY_SECRET" },
  });
  // The login's own key is another account's.
  expect(withSecrets(stored, { ANTHROPIC_API_KEY: "private" }).lacking).toEqual(Object.keys(stored.secrets));
  expect(withSecrets(stored, { WORK: "renewed" }).env.ANTHROPIC_API_KEY).toBe("renewed");
  expect(withSecrets(stored, {}, own)).toEqual({ env: own, lacking: [] });
});

test("a layout that loses a pane gives its room to the others of its split", () => {
  const part = (share, layout) => ({ share, layout: typeof layout === "string" ? { item: layout } : layout });
  const stack = { axis: "down", parts: [part(0.5, "b"), part(0.5, "gone")] };
  const layout = { axis: "across", parts: [part(0.2, "a"), part(0.6, stack), part(0.2, "gone")] };
  const kept = mapped(layout, (name) => (name === "gone" ? undefined : name));
  expect(kept.parts).toEqual([part(expect.closeTo(0.25), "a"), part(expect.closeTo(0.75), "b")]);
  expect(mapped(layout, () => undefined)).toBeUndefined();
});

test("where there is no /proc, ps tells a process's parent, group and origin", async () => {
  const child = spawn("/bin/cat", [], { detached: true, env: { A: "b c", AGENTMUX_ORIGIN: "0f-agent" } });
  onTestFinished(() => void child.kill());
  await once(child, "spawn");
  const flags = [process.platform === "linux" ? "e" : "-E", "-ww", "-p", `${child.pid}`];
  const output = execFileSync("ps", [...flags, "-o", "pid=,ppid=,pgid=,stat=,lstart=,command="], { encoding: "utf8" });
  expect(fromPs(output)).toMatchObject([
    { pid: child.pid, parent: process.pid, leader: child.pid, origin: "0f-agent" },
  ]);
});
