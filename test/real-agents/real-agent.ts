// A real CLI in a test's world, whose model does what the test has lined up for it.
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import type { Step, Turn } from "../mock-models/mock.js";
import { matches, until } from "../support/until.js";
import type { World } from "../support/world.js";
import { type CliName, installCli } from "./clis.js";

export const call = (tool, args = {}): Step => ({ mcp: { server: "agentmux", tool, args } });

/** What is new to the model in one request. */
export const newsIn = ({ userTexts, toolResults }: Turn) => [...userTexts, ...toolResults].join("\n");

/**
 * Claude Code drops keys in the first 150 ms of a dialog, and nothing on its screen says when they count. So this does
 * what a person does: reads, presses, and presses again if nothing has come of it.
 */
export async function pressInDialog(press, hasTaken) {
  await sleep(400);
  let pressedAt = 0;
  await until(
    async () => {
      if (pressedAt > 0 && (await hasTaken())) return true;
      if (Date.now() - pressedAt < 10_000) return false;
      await press();
      pressedAt = Date.now();
    },
    () => `a key in a dialog to lead to ${hasTaken}`,
  );
}

export class RealAgent {
  /** Every request of the conversation, without the CLI's housekeeping. */
  readonly requests: Turn[] = [];
  modelUrl = "";
  private readonly steps: (Step | Promise<Step>)[] = [];
  private readonly siblings: RealAgent[] = [];

  private constructor(
    private readonly world: World,
    readonly name: string,
  ) {}

  static async install(world: World, name: CliName) {
    const agent = new RealAgent(world, name);
    const mock = await installCli(world, name, { respond: (turn) => agent.respond(turn) });
    agent.modelUrl = mock.url;
    onTestFinished(mock.close);
    return agent;
  }

  /** Another agent of the same CLI, and so of the same mock, with a script of its own. */
  sibling(name) {
    this.siblings.push(new RealAgent(this.world, name));
    return this.siblings.at(-1);
  }

  /** Lines up the model's next steps. With none left it ends its turn. */
  will(...steps: Step[]) {
    this.steps.push(...steps);
  }

  /** Lines up a request that stays open until the test gives its step. */
  willThink() {
    let decide: (step: Step) => void;
    this.steps.push(
      new Promise((resolve) => {
        decide = resolve;
      }),
    );
    return decide;
  }

  /** It has asked for every step that was lined up. */
  get isOutOfSteps() {
    return this.steps.length === 0;
  }

  /** Resolves to the first request that brought the model this text. */
  reads(wanted): Promise<Turn> {
    return until(
      () => this.requests.find((turn) => matches(newsIn(turn), wanted)),
      async () =>
        `${this.name}'s model to read ${wanted}, after ${this.requests.length} requests:\n${await this.screen()}`,
    );
  }

  timesRead(wanted) {
    return this.requests.filter((turn) => matches(newsIn(turn), wanted)).length;
  }

  async is(state) {
    const { code, stderr } = await this.world.attempt(["wait", this.name, "--until", state, "--timeout", "60"]);
    if (code !== 0) throw new Error(`${stderr}${await this.screen()}`);
  }

  screen() {
    return this.world.run("capture", this.name);
  }

  type(bytes) {
    return this.world.run("type", this.name, bytes);
  }

  /** Presses Enter in the open dialog, and waits until that one is gone. */
  async approve(press = () => this.type("\r")) {
    const need = async () => (await this.world.json("attention")).needs.find(({ pane }) => pane === this.name);
    await this.is("blocked");
    const { since } = await until(need);
    const requestCount = this.requests.length;
    await pressInDialog(press, async () => this.requests.length > requestCount || (await need())?.since !== since);
  }

  /** The operator's message to this agent. Resolves to its id. */
  async tell(text): Promise<number> {
    return (await this.world.json("say", `@${this.name} ${text}`)).id;
  }

  receipt(id, state, reason?) {
    return this.world.receipt(id, this.name, state, reason);
  }

  /** Like a real model, it calls inbox when it is told to. */
  private respond(turn: Turn) {
    const sibling = this.siblings.find(({ name }) => JSON.stringify(turn.raw).includes(`You are \\"${name}\\"`));
    if (sibling) return sibling.respond(turn);
    this.requests.push(turn);
    const news = newsIn(turn);
    const isSentToInbox = /new messages?: call inbox/.test(news) && !news.includes("</message>");
    if (isSentToInbox || news.includes("Call inbox now")) return call("inbox");
    return this.steps.shift() ?? { text: "Done." };
  }
}
