// What the page weighs, and how soon a member's message is on it. `MESSAGES=n` sets how many are timed.
import { setTimeout as sleep } from "node:timers/promises";
import { World } from "../../test/support/world.js";
import { message, newTab, pageTest } from "../../test/web/browser.js";

const count = Number(process.env.MESSAGES ?? 400);
/** A brisk conversation. */
const gapMs = 100;
const textOf = (number) => `Step ${number}: \`sum\` **adds** now.\n\n\`\`\`js\nconst sum = (a, b) => a + b;\n\`\`\``;

/** In the page: notes the time after the frame that first shows each message. */
function watch() {
  window.shownAt = {};
  new MutationObserver((changes) => {
    const rows = changes.flatMap(({ addedNodes }) => [...addedNodes]).filter((node) => node.localName === "article");
    const note = () => {
      for (const row of rows) window.shownAt[row.dataset.id] ??= Date.now();
    };
    requestAnimationFrame(() => setTimeout(note));
  }).observe(document.body, { childList: true, subtree: true });
}

pageTest("page", async () => {
  const world = new World();
  await world.run("up", "--cmd", world.member("script"), "--detach");
  const { AGENTMUX_URL, AGENTMUX_TICKET } = await world.variablesOf("script");
  const headers = { Authorization: `Bearer ${AGENTMUX_TICKET}`, "Content-Type": "application/json" };
  const { url } = await world.json("web");
  const page = await newTab();
  await page.goto(url);
  await page.getByRole("log").waitFor();
  await page.evaluate(() => document.fonts.ready.then(() => {}));
  const loaded = await page.evaluate(() =>
    performance.getEntries().flatMap(({ name, transferSize }) => (transferSize ? [[name, transferSize]] : [])),
  );

  await page.evaluate(watch);
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const sentAt = new Map();
  for (let number = 1; number <= count; number++) {
    const at = Date.now();
    const body = JSON.stringify({ text: textOf(number) });
    const answer = await fetch(`${AGENTMUX_URL}/api/say`, { method: "POST", headers, body });
    if (!answer.ok) throw new Error(await answer.text());
    sentAt.set((await answer.json()).id, at);
    await sleep(gapMs);
  }
  await message(page, `Step ${count}:`).waitFor();
  await page.waitForFunction((ids) => ids.every((id) => window.shownAt[id]), [...sentAt.keys()]);
  const { metrics } = await session.send("Performance.getMetrics");
  const cpuMs = (metric) => ((metrics.find(({ name }) => name === metric).value * 1000) / count).toFixed(1);
  const shownAt = await page.evaluate("shownAt");
  const times = [...sentAt].map(([id, at]) => shownAt[id] - at).sort((a, b) => a - b);

  const kilobytes = (wanted) =>
    (loaded.reduce((sum, [name, size]) => sum + (wanted.test(name) ? size : 0), 0) / 1000).toFixed(0);
  const rows = [
    [`From a member's request to the painted message, p50 of ${count}`, `${times[count >> 1]} ms`, "100 ms"],
    ["The same, p99", `${times[Math.floor(count * 0.99)]} ms`, ""],
    [
      "The page's CPU for a message, and its script's part",
      `${cpuMs("TaskDuration")}, ${cpuMs("ScriptDuration")} ms`,
      "",
    ],
    ["A first visit, compressed, with headers and API calls", `${kilobytes(/./)} KB`, "200 KB"],
    ["Of that: script, font, styles", `${[/\.js$/, /\.woff2$/, /\.css$/].map(kilobytes).join(", ")} KB`, ""],
  ];
  console.log([["The page", "Measured", "Target"], ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n"));
});
