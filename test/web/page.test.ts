// The page in real Chromium, served by the built program. `SCREENSHOTS=FOLDER` keeps a picture of each view.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { crash } from "../end-to-end/helpers.js";
import { until } from "../support/until.js";
import { projectRoot } from "../support/world.js";
import {
  button,
  hasFocus,
  link,
  message,
  newTab,
  openPage,
  pageTest,
  phone,
  send,
  shows,
  violations,
} from "./browser.js";
import { busyRoom, roomWith } from "./rooms.js";

const hostile = [
  "<script>window.isHarmed = true</script>",
  '<img src=x onerror="window.isHarmed = true"> <svg onload="window.isHarmed = true"></svg>',
  "[a](javascript:window.isHarmed=true) [b](data:text/html,x) [c](/api/sign-out) [d](JaVaScRiPt&#58;x)",
  "![a picture](http://127.0.0.1:1/seen.png)",
  "<style>body { display: none }</style><form><input autofocus></form><iframe></iframe>",
  '```"><b class=mention>\n</code></pre><b>bold</b>\n```',
  "```constructor\nx\n```",
  `${">".repeat(3000)} deep`,
  "[".repeat(20_000),
  "W".repeat(3000),
];

pageTest("a conversation: with an agent, in a thread, with files, hostile text and a lost link", async () => {
  const { world, agents } = await roomWith("coder");
  const [coder] = agents;
  const page = await openPage(world);
  const { keyboard } = page;
  const box = page.getByRole("textbox", { name: "Message #general" });
  const thread = page.getByRole("region", { name: "Thread" });
  expect(page.url()).not.toContain("code=");
  expect(await page.evaluate("document.cookie")).toBe("");

  // By keys alone.
  await hasFocus(box);
  await keyboard.type("@cod");
  await page.getByRole("option", { name: /coder/ }).waitFor();
  await keyboard.press("Tab");
  await keyboard.type("what is 2 + 3?\n");
  expect(await coder.woken()).toContain("@coder what is 2 + 3?");
  await shows(page, "coder is working");
  await coder.fake.finish("It is **five**.");
  await page.locator("article strong", { hasText: "five" }).waitFor();
  await message(page, "what is").locator(".receipts .delivered").waitFor();
  for (const key of ["ArrowUp", "ArrowUp", "r"]) await keyboard.press(key);
  await hasFocus(page.getByRole("combobox"));
  await keyboard.type("ship\n");
  await shows(message(page, "what is"), "🚀 1");
  await keyboard.press("t");
  await hasFocus(thread.getByRole("textbox"));
  await keyboard.type("@coder and 2 + 4?\n");
  expect(await coder.woken()).toContain("and 2 + 4?");
  await coder.fake.finish("Six.");
  await message(thread, "Six.").waitFor();
  await link(page, "1 reply").waitFor();
  await keyboard.press("Escape");
  await hasFocus(box);

  await shows(page.locator(".divider.day"), /Today|Yesterday/);
  for (const theme of ["system", "light"]) await button(page, `Theme: ${theme}`).click();

  // A second tab has the same theme. In the background it gives its connection back, and later it catches up.
  const second = await page.context().newPage();
  await second.goto(page.url());
  await message(second, "Six.").waitFor();
  expect(await second.evaluate("getComputedStyle(document.body).colorScheme")).toBe("dark");
  const hide = (isHidden) =>
    second.evaluate(`Object.defineProperty(document, "hidden", { value: ${isHidden}, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"))`);
  await Promise.all([second.waitForEvent("requestfailed", (request) => request.url().includes("/stream")), hide(true)]);
  await world.run("say", "--quiet", "@coder behind its back");
  await hide(false);
  await message(second, "behind its back").waitFor();
  // An agent's name is marked only where it woke that agent.
  const marked = (text) => message(second, text).locator(".mention").allTextContents();
  expect([await marked("what is"), await marked("behind its back")]).toEqual([["@coder"], []]);
  await second.close();

  // A direct conversation begins with its first message, which can be edited and deleted.
  await keyboard.press("Alt+ArrowDown");
  await hasFocus(page.getByRole("textbox", { name: "Message @coder" }));
  await keyboard.type("between us\n");
  expect(await coder.woken()).toContain("between us");
  await coder.fake.finish();
  await message(page, "between us").waitFor();
  for (const key of ["ArrowUp", "e"]) await keyboard.press(key);
  await page.getByRole("dialog").getByRole("textbox").fill("between the two of us");
  await button(page, "Save").click();
  await shows(message(page, "the two of us"), "edited");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await keyboard.press("Delete");
  await button(page.getByRole("dialog"), "Delete").click();
  await shows(page, "Deleted by operator");
  await button(page, "New channel").click();
  await page.getByLabel("Name", { exact: true }).fill("odd");
  await page.getByLabel("Bring everyone in").check();
  await button(page, "Create").click();
  await hasFocus(page.getByRole("textbox", { name: "Message #odd" }));
  for (const key of ["Escape", "g", "m"]) await keyboard.press(key);
  await page.getByRole("heading", { name: "Members" }).waitFor();
  await link(page, "general").click();

  // A refusal keeps what was typed.
  await send(page, "@nobody hello");
  await shows(page, /Not sent.*nobody/);
  expect(await box.inputValue()).toBe("@nobody hello");
  // So do several, in their order.
  let release = () => {};
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/api/say", (route) => released.then(() => route.continue()), { times: 1 });
  for (const text of ["@nobody one", "@nobody two"]) await send(page, text);
  await box.fill("three");
  release();
  await until(async () => (await box.inputValue()).split("\n").length === 3);
  expect(await box.inputValue()).toBe("@nobody one\n@nobody two\nthree");

  // A picture shows, and a page is only saved.
  await page.locator("input[type=file]").setInputFiles([
    { name: "icon.png", mimeType: "image/png", buffer: readFileSync(join(projectRoot, "src/web/static/icon-192.png")) },
    { name: "report.html", mimeType: "text/html", buffer: Buffer.from(hostile[0]) },
  ]);
  await send(page, "@operator two files");
  await until(() => page.locator(".attachment img").evaluate((image) => image.naturalWidth === 192));
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, /report.html/).click()]);
  expect(readFileSync(await download.path(), "utf8")).toBe(hostile[0]);

  for (const text of [...hostile, "the end"]) await coder.call("say", { text, channel: "odd" });
  await link(page, /odd.*11/).click();
  await message(page, "the end").waitFor();
  await shows(page, hostile[0]);
  const tags = await page
    .locator(".markdown *:not(button, button *)")
    .evaluateAll((all) => all.map((each) => each.localName));
  expect(new Set(tags)).toEqual(new Set(["p", "a", "div", "pre", "code"]));
  const links = await page.locator(".markdown a").evaluateAll((all) => all.map(({ href, rel }) => [href, rel]));
  expect(links).toEqual([["http://127.0.0.1:1/seen.png", "noopener noreferrer"]]);
  expect(await page.evaluate("window.isHarmed")).toBeUndefined();
  expect(await page.getByRole("log").evaluate((log) => log.scrollWidth - log.clientWidth)).toBe(0);
  await link(page, /^odd$/).waitFor();

  // Older pages load, and a match opens among its neighbours.
  for (let count = 1; count <= 60; count++)
    await page.request.post(new URL("/api/say", page.url()).href, { data: { text: `line ${count}.`, quiet: true } });
  await keyboard.press("Control+k");
  await hasFocus(page.getByRole("combobox"));
  await keyboard.type("gen\n");
  await message(page, "line 60.").waitFor();
  expect(await message(page, "what is").count()).toBe(0);
  await page.getByRole("log").evaluate((log) => log.scrollTo(0, 0));
  await message(page, "what is").waitFor();
  await link(page, "Search").click();
  await page.getByRole("searchbox").fill("five");
  await page.locator(".hit mark", { hasText: "five" }).click();
  await page.locator(".view article.marked", { hasText: "It is five." }).waitFor();

  // What was said while the link was down arrives once, and what was typed meanwhile is kept.
  await link(page, "general").click();
  await message(page, "line 60.").waitFor();
  await thread.waitFor({ state: "detached" });
  await page.context().setOffline(true);
  await crash(world);
  await shows(page, "The link to the room is lost");
  await send(page, "typed while away");
  await shows(page, "Not sent");
  await world.run("up", "--detach");
  for (const text of ["first while away", "second while away"]) await world.run("say", "--quiet", text);
  await page.context().setOffline(false);
  await page.getByText("The link to the room is lost").waitFor({ state: "detached" });
  await box.press("Enter");
  await message(page, "typed while away").waitFor();
  const arrived = await page.locator("article .markdown", { hasText: "while away" }).allTextContents();
  expect(arrived.map((text) => text.split(" ")[0])).toEqual(["first", "second", "typed"]);
});

pageTest("every view shows the room's work, and is accessible in both themes and on a phone", async () => {
  const { world, reviewer, findingsId } = await busyRoom();
  const views = {
    channel: ["channel/general", "Review it."],
    thread: [`channel/general?thread=${findingsId}`, "Replies"],
    search: ["search?text=total", "because sum multiplies"],
    attention: ["attention", /asks:.*npm test/],
    tasks: ["tasks", "blocked by T1"],
    task: ["tasks?task=1", "The cart test passes"],
    turns: ["turns/5", "Adds two prices, in cents."],
    runs: ["runs/1", "sum.mjs"],
    panes: ["panes/reviewer", "Do you want to proceed?"],
    members: ["members", "1 use left"],
  };
  const [page, small] = [await openPage(world), await openPage(world, phone)];
  const visit = (tab, address) => tab.goto(new URL(`#/${address}`, tab.url()).href);
  const found = [];
  async function inspect(tab, name) {
    for (const colorScheme of tab === page ? ["light", "dark"] : ["light"]) {
      await tab.emulateMedia({ colorScheme });
      const label = `${name}-${tab === page ? colorScheme : "phone"}`;
      if (process.env.SCREENSHOTS) await tab.screenshot({ path: join(process.env.SCREENSHOTS, `${label}.png`) });
      found.push(...(await violations(tab)).map((violation) => `${label}: ${violation}`));
    }
    const tooWide = await tab
      .locator("html, main, .bar, .messages, .page, .details")
      .evaluateAll((all) =>
        all.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.className),
      );
    found.push(...tooWide.map((part) => `${name}: "${part}" is too wide`));
  }
  for (const tab of [page, small]) {
    for (const [name, [address, text]] of Object.entries(views)) {
      await visit(tab, address);
      await shows(tab.getByRole("main"), text);
      await inspect(tab, name);
    }
  }
  await button(small, "Menu").tap();
  await link(small, /release/).waitFor();
  await inspect(small, "menu");
  await link(small, /release/).tap();
  await small.getByRole("textbox", { name: "Message #release" }).fill("From the train");
  await button(small, "Send").tap();
  await link(page, /release/).click();
  await message(page, "From the train").waitFor();
  await page.keyboard.press("Control+k");
  await page.getByRole("option").first().waitFor();
  await inspect(page, "switcher");
  await page.keyboard.press("Escape");

  // A handoff leads to its diff.
  await link(page, "general").click();
  await link(page, "Turn 5").click();
  const file = page.locator(".file", { hasText: "sum.mjs" });
  await shows(file.locator(".removed"), "a * b");
  await shows(file.locator(".added"), "a + b");

  await visit(page, "tasks");
  const review = page.getByRole("region", { name: "Review" });
  await link(page, /Fix the cart/).dragTo(review);
  await link(review, /Fix the cart/).waitFor();
  await button(page, "New task").click();
  await page.getByLabel("Title").fill("Write the changelog");
  await button(page, "Add").click();
  await link(page, /Write the changelog/).click();
  await button(page, "Edit").click();
  await page.getByLabel("Done when").fill("It names the fix\nIt is short");
  await button(page, "Save").click();
  await page
    .getByRole("region", { name: "The task" })
    .getByRole("listitem")
    .filter({ hasText: "It is short" })
    .waitFor();
  expect((await world.json("task", "show", "T4")).criteria).toEqual(["It names the fix", "It is short"]);

  await visit(page, "panes/reviewer");
  await shows(page, "Do you want to proceed?");
  reviewer.fake.show(["<b>All tests pass.</b>", "漢字✅\x1b[1m|\x1b[0m", "123456\x1b[1m|\x1b[0m"]);
  await shows(page.locator(".screen"), "<b>All tests pass.</b>");
  const bars = page.locator(".screen span", { hasText: /^\|$/ });
  await bars.nth(1).waitFor();
  const [afterWide, afterNarrow] = await bars.evaluateAll((all) => all.map((bar) => bar.getBoundingClientRect().x));
  expect(Math.abs(afterWide - afterNarrow), "under half a cell").toBeLessThan(3);
  reviewer.fake.show();
  await reviewer.fake.finish();
  await link(page, /^Needs you/).click();
  await shows(page, "has ended: succeeded");
  await page.getByText(/asks:.*npm test/).waitFor({ state: "detached" });

  await button(page, "Take").click();
  await shows(page, "operator holds the stick");
  await button(page, "Hand over").click();
  await page.getByLabel("To", { exact: true }).selectOption("coder");
  await page.getByLabel("What to do next").fill("Round the prices.");
  await inspect(page, "handover");
  await button(page.getByRole("dialog"), "Hand over").click();
  await shows(page, "coder holds the stick");
  expect((await world.json("history")).messages.find(({ handoff }) => handoff).handoff.next_action).toBe(
    "Round the prices.",
  );
  expect(found).toEqual([]);
});

pageTest("a teammate's way in and out, a notification, a run's question and the other rooms", async () => {
  const { world, agents } = await roomWith("coder");
  const page = await openPage(world, { permissions: ["notifications"] });
  const dialog = page.getByRole("dialog");
  await link(page, /^Members/).click();
  await button(page, "Invite").click();
  await button(page, "Make the link").click();
  const invite = await dialog.locator("code").first().textContent();
  await page.keyboard.press("Escape");

  const guest = await newTab();
  await guest.goto(invite);
  await guest.getByLabel("Your name").fill("operator");
  await button(guest, "Join").click();
  await guest.getByRole("alert").waitFor();
  expect(await violations(guest)).toEqual([]);
  await guest.getByLabel("Your name").fill("guest");
  await button(guest, "Join").click();
  await guest.getByRole("log").waitFor();
  expect(await link(guest, /Panes|Needs you/).count()).toBe(0);

  // Whether the system shows it is beyond the page, so the call is only recorded.
  await page.evaluate(
    "window.told = []; ServiceWorkerRegistration.prototype.showNotification = async (title, { body }) => told.push([title, body]); 0",
  );
  await button(page, "Notifications: off").click();
  await button(page, "Notifications: on").waitFor();
  await send(guest, "@guest a note to myself");
  await send(guest, "@operator may I watch?");
  await until(() => page.evaluate("told.length"));
  expect(await page.evaluate("told")).toEqual([["guest in #general", "@operator may I watch?"]]);
  await until(async () => (await page.title()).startsWith("(1) "));

  await button(page, "Watch coder").click();
  await button(page, "Share").click();
  await link(guest, "Panes").click();
  await shows(guest, "? for shortcuts");
  await button(page, "Stop sharing").click();
  await guest.locator(".screen").waitFor({ state: "detached" });
  await link(guest, "general").click();

  const manage = async (action) => {
    await button(page, "Manage guest").click();
    await page.getByRole("option", { name: action }).click();
  };
  await link(page, /^Members/).click();
  await manage("Change the role");
  await page.getByLabel("The role of guest").selectOption("viewer");
  await button(dialog, "Save").click();
  await shows(guest, "You can read this room, and not write in it.");
  await manage("Revoke");
  await button(dialog, "Revoke").click();
  await shows(guest, "You are not signed in");

  await button(page, "Invite").click();
  await button(page, "Make the link").click();
  await shows(dialog, "For a person");
  await page.keyboard.press("Escape");
  await button(page.getByRole("listitem").filter({ hasText: "Invite 2" }), "Revoke").click();
  await until(async () => (await world.json("invites")).invites.length === 0);

  await link(page, "Runs").click();
  await shows(page, "No runs yet");
  const run = world.launch("--use", "coder", "--test", "true", "--interactive", "--task", "Tidy up.");
  await button(page, "go").click();
  expect(await agents[0].woken()).toContain("Tidy up.");
  await agents[0].report("All is tidy.");
  await shows(page, "Go on with test");
  await button(page, "go").click();
  await shows(page.getByRole("region", { name: "Details" }), "succeeded");
  expect((await run.ended()).code).toBe(0);

  const session = await page.context().newCDPSession(page);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);

  await world.run("up", "-r", "other", "--cmd", world.member("script"), "--detach");
  await (await world.as("script"))("say @operator the build is red");
  await page.getByTitle("Switch rooms").click();
  await page.getByRole("option", { name: /other 1 for you/ }).click();
  await message(page, "the build is red").waitFor();
});
