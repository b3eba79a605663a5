import { EventEmitter } from "node:events";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { keyNamed } from "../../keymaps/key-names.js";
import { DialogGuard } from "../../src/ui/dialog-guard.js";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const atPrompt = { state: "idle", prompt: "" };
const dialog = { state: "blocked" };

/** An agent whose verdict, as the real one, lags its screen until someone looks. */
function guarded() {
  const team = new EventEmitter();
  const seen = { sent: [], pasted: [], looks: 0 };
  let screen = atPrompt;
  const look = () => {
    seen.looks++;
    if (agent.verdict === screen) return;
    agent.verdict = screen;
    seat.state = screen.state;
    seat.need = screen.prompt === undefined ? { since: Date.now() } : undefined;
    team.emit("changed", seat);
  };
  const agent = { verdict: screen, tracker: { look } };
  const seat = { name: "claude", agent, pane: new EventEmitter() };
  const tile = { seat, input: ({ text }) => seen.pasted.push(text) };
  const guard = new DialogGuard({ team, workspace: { tiles: [tile] }, tell() {} });
  const press = (...names) =>
    seen.sent.push(...names.filter((name) => guard.admits(tile, keyNamed(name), performance.now())));
  const draw = (next) => {
    screen = next;
    seat.pane.emit("output");
  };
  return { seen, press, draw, look, guard, tile };
}

test.each([
  ["a letter", "a", dialog],
  ["Backspace", "Backspace", dialog],
  ["an arrow", "Left", dialog],
  ["a letter, at a usage limit's menu", "a", { state: "limit" }],
])("a dialog that opens unseen right after %s gets no key", (_, last, screen) => {
  const { seen, press, draw } = guarded();
  press(last);
  draw(screen);
  press("Backspace", "y", "Enter", "Esc");
  expect(seen.sent).toEqual([last]);
});

test("keys are held for as long as the typing goes on, then a pause lets the answer through and the text comes back", () => {
  const { seen, press, draw, look } = guarded();
  press("a");
  draw(dialog);
  for (const key of ["b", "c", "x", "Backspace", "Enter", "d"]) {
    vi.advanceTimersByTime(400);
    press(key);
  }
  vi.advanceTimersByTime(700);
  press("Down", "Enter");
  expect(seen).toMatchObject({ sent: ["a", "Down", "Enter"], pasted: [] });
  draw(atPrompt);
  look();
  expect(seen.pasted).toEqual(["bc d"]);
});

test("the Enter that ends a draft after a long pause does not answer a dialog that has only just opened", () => {
  const { seen, press, draw } = guarded();
  press("a");
  vi.advanceTimersByTime(5000);
  draw(dialog);
  press("Enter");
  expect(seen.sent).toEqual(["a"]);
});

test("a dialog that follows a submitted prompt can be answered at once", () => {
  const { seen, press, draw } = guarded();
  press("a", "Enter");
  draw(dialog);
  press("y");
  expect(seen.sent).toEqual(["a", "Enter", "y"]);
});

test("a dialog that opens between two lines queued for a working agent gets no key", () => {
  const { seen, press, draw } = guarded();
  draw({ state: "working", prompt: "" });
  press("a", "Enter");
  draw(dialog);
  press("y");
  expect(seen.sent).toEqual(["a", "Enter"]);
});

test("keys for a pane that has just closed do not answer the dialog that the focus falls to", () => {
  const { seen, press, draw, guard, tile } = guarded();
  draw(dialog);
  guard.focusFellTo(tile);
  press("y");
  expect(seen.sent).toEqual([]);
});

test("during typing the screen is read after the echo, and not on the next key's way", () => {
  const { seen, press, draw } = guarded();
  press("a");
  draw(atPrompt);
  vi.advanceTimersByTime(50);
  const { looks } = seen;
  press("b");
  expect(seen.looks).toBe(looks);
});
