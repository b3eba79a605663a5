// Real agents, emulators and room rules in one process, with fake CLIs and a clock that the test moves.
import { onTestFinished, vi } from "vitest";
import { OuterLooks } from "../../panes/outer-looks.js";
import { Pane } from "../../panes/pane.js";
import { claude } from "../../providers/claude/index.js";
import { Agent } from "../../src/agents/agent.js";
import { needOf } from "../../src/agents/needs.js";
import { Seat } from "../../src/agents/seat.js";
import { StickKeeper } from "../../src/agents/stick-keeper.js";
import { operatorId } from "../../src/room/members/members.js";
import { type Room, rules } from "../../src/room/rules.js";
import { Store } from "../../src/room/storage/store.js";
import { settingsSchema } from "../../src/settings/schema.js";
import { FakeClaude } from "./fake-claude.js";

export const [second, minute, hour] = [1000, 60_000, 3_600_000];
export const pass = (ms = 5 * second) => vi.advanceTimersByTimeAsync(ms);

const nowhere = "/nonexistent";

/** Make one inside a test. Its clock starts at noon. */
export class FakeTimeRoom {
  readonly room: Room;
  /** Calls of the room's rules so far. */
  calls = 0;
  /** A test may replace these, to be slow or to name files. */
  readonly turns = {
    opened: async () => {},
    dirtyFiles: async () => [],
    toolCall: () => {},
    changedBy: async () => {},
  };
  private readonly settings;
  private readonly keeper: StickKeeper;
  private readonly store = new Store(":memory:");
  private readonly agents: Agent[] = [];

  constructor(settings = {}) {
    this.settings = settingsSchema.parse(settings);
    vi.useFakeTimers({ now: new Date(2030, 0, 15, 12) });
    vi.stubEnv("XDG_CONFIG_HOME", nowhere);
    const listeners = new Set<(events) => void>();
    const listen = (listener) => listeners.add(listener) && (() => listeners.delete(listener));
    // As with the room's thread, answers come later and in order, each followed by its events.
    const call = (name, input) =>
      new Promise((resolve) => {
        this.calls++;
        const { result, events } = this.store.transact(Date.now(), () => rules[name](this.store, input));
        setTimeout(() => {
          resolve(result);
          if (events.length > 0) for (const listener of listeners) listener(events);
        }, 1);
      });
    this.room = new Proxy({} as Room, {
      get: (_, name) => (name === "listen" ? listen : (input) => call(name, input)),
    });
    void this.room.open(nowhere);
    this.keeper = new StickKeeper({ room: this.room, settings: this.settings, turns: this.turns }, () => this.agents);
    onTestFinished(() => {
      for (const agent of this.agents) agent.close();
      vi.useRealTimers();
      vi.unstubAllEnvs();
      this.store.close();
    });
  }

  /** Resolves once the fake is at its prompt, unless `prepare` has it show something else. */
  async add(name = "claude", prepare = (fake: FakeClaude) => fake.start(), provider = claude) {
    const member = await this.settled(this.room.join({ name, kind: "agent", provider: "claude", checkout: nowhere }));
    const pane = new Pane({ size: { cols: 80, rows: 24 }, scrollbackLines: 0, looks: new OuterLooks() });
    const { brake_chain: chainMax, brake_wakes_per_hour: wakesPerHourMax } = this.settings;
    const brake = { chainMax, wakesPerHourMax };
    const site = { cwd: nowhere, turns: this.turns, settings: this.settings };
    const group = () => 1;
    const agent = new Agent({
      member,
      provider,
      checkout: nowhere,
      pane,
      room: this.room,
      brake,
      group,
      ...site,
    });
    const signal = new AbortController().signal;
    const fake = new FakeClaude({ print: (text) => pane.print(text), hook: (payload) => agent.hook(payload, signal) });
    pane.foregroundGroup = group;
    pane.write = (bytes) => {
      fake.receive(bytes.toString());
      return true;
    };
    const seat = Object.assign(new Seat({ kind: "shell", name, cwd: nowhere }, pane), { agent });
    this.agents.push(agent.on("changed", () => this.keeper.setTimer()));
    prepare(fake);
    await pass();
    return {
      ...{ agent, fake, id: member.id },
      type: (keys) => seat.type(keys),
      need: () => needOf(seat, Date.now()),
      say: (text) => this.room.say({ author: member.id, text }),
    };
  }

  /** The operator's message. Returns a way to read its first receipt. */
  say(text) {
    void this.room.say({ author: operatorId, text });
    const { id } = this.messages.at(-1);
    return () => this.messages.find((message) => message.id === id).receipts[0];
  }

  /** Oldest first. */
  get messages() {
    return rules.history(this.store, { limit: 5000 }).messages.reverse();
  }

  get holder() {
    return rules.sticks(this.store)[0].holder;
  }

  /** Moves the clock until the promise has its result. */
  async settled<Result>(promise: Promise<Result>): Promise<Result> {
    let isPending = true;
    const result = promise.finally(() => {
      isPending = false;
    });
    while (isPending) await pass(5);
    return result;
  }
}
