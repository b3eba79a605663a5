// Every marker in test/screens is labelled with what the real CLI was doing at that moment.
import { readdirSync, readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { describe, expect, test } from "vitest";
import { customProvider } from "../../providers/custom.js";
import { builtInProviders } from "../../providers/index.js";
import { replayRecording } from "../../src/agents/replay.js";

const stateOfLabel = { picker: "draft", error: "idle" };

const { providers } = parse(readFileSync(new URL("../real-agents/custom-provider.toml", import.meta.url), "utf8"));
const recorded = [
  ...builtInProviders.filter((provider) => provider.testedVersion),
  customProvider("qwen", providers.qwen),
];

describe.each(recorded)("$name", (provider) => {
  const folder = new URL(`../screens/${provider.name}/`, import.meta.url);

  test.each(readdirSync(folder))("%s", (file) => {
    const { markers } = replayRecording(provider, readFileSync(new URL(file, folder), "utf8"));
    const expected = markers.map(({ time, label }) => {
      const state = stateOfLabel[label] ?? label;
      return { time, state, wakeable: state === "idle" };
    });
    expect(markers).not.toHaveLength(0);
    expect(markers.map(({ time, state, wakeable }) => ({ time, state, wakeable }))).toEqual(expected);
  });
});
