// One real Chromium for a file of tests, and tabs in which an error of the page's fails the test.
import { createRequire } from "node:module";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import which from "which";
import { until } from "../support/until.js";

const names = ["chromium", "chromium-browser", "google-chrome"];
const executablePath =
  process.env.TEST_CHROMIUM ?? names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
const missing =
  "Chromium is missing, so the page is not tested. Put chromium on the PATH, or name it in TEST_CHROMIUM.";
if (!executablePath && process.env.CI) throw new Error(missing);
if (!executablePath) process.stderr.write(`${missing}\n`);

export const pageTest = (name, body) => test.skipIf(!executablePath)(name, { timeout: 300_000 }, body);

export const phone = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true };

let browser: ReturnType<typeof chromium.launch> | undefined;
afterAll(async () => (await browser)?.close());

/** A tab with cookies of its own. It must ask nothing of any host but 127.0.0.1. */
export async function newTab(options = {}) {
  browser ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const usual = { viewport: { width: 1280, height: 800 }, locale: "en-GB", timezoneId: "UTC" };
  const context = await (await browser).newContext({ ...usual, ...options });
  context.setDefaultTimeout(Number(process.env.TEST_PATIENCE_MS ?? 60_000));
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => new URL(request.url()).hostname === "127.0.0.1" || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults, "the page's faults").toEqual([]);
  });
  return page;
}

/** The operator's tab, signed in by the address that `agentmux web` prints. */
export async function openPage(world, options = {}) {
  const page = await newTab(options);
  await page.goto((await world.json("web")).url);
  await page.getByRole("log").waitFor();
  return page;
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name });
export const message = (scope, hasText) => scope.locator("article .content", { hasText }).first();
export const shows = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();

export const hasFocus = (locator) =>
  until(
    () => locator.evaluate((element) => element === document.activeElement),
    () => `the focus in ${locator}`,
  );

export async function send(scope, text) {
  await scope.getByRole("textbox").fill(text);
  await scope.getByRole("textbox").press("Enter");
}

/** What axe finds against WCAG 2.2 AA and its own best practices. */
export async function violations(page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(createRequire(import.meta.url)("axe-core").source);
  const found = await page.evaluate(
    "axe.run({ resultTypes: ['violations'], preload: false, rules: { 'target-size': { enabled: true } } })",
  );
  return found.violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
  );
}
