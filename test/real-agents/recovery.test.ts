import { expect, test } from "vitest";
import { crash } from "../end-to-end/helpers.js";
import { isAlive, World } from "../support/world.js";
import { newsIn, RealAgent } from "./real-agent.js";

test.each(["claude", "codex"] as const)(
  "%s has its conversation after kill -9 in mid-turn, and after a restart",
  async (name) => {
    const world = new World();
    const agent = await RealAgent.install(world, name);
    await world.run("up", name, "--detach");
    await agent.receipt(await agent.tell("the first words"), "delivered");
    await agent.is("idle");
    agent.willThink();
    await agent.tell("a long task");
    await agent.reads("a long task");
    const unread = await agent.tell("sent while it worked");
    const { panes } = await crash(world);

    expect(await world.run("up", "--detach")).toContain("resumes its conversation. It was cut off in mid-task");
    expect(isAlive(panes[0].pid)).toBe(false);
    const timesIn = ({ raw }, text) => JSON.stringify(raw).split(text).length - 1;
    const woken = await agent.reads("sent while it worked");
    expect(timesIn(woken, "the first words")).toBe(1);
    expect(newsIn(woken)).not.toContain("the first words");
    await agent.receipt(unread, "delivered");
    await agent.is("idle");

    await world.run("restart");
    await agent.tell("after the restart");
    const last = await agent.reads("after the restart");
    expect(["the first words", "sent while it worked"].map((text) => timesIn(last, text))).toEqual([1, 1]);
  },
);
