import { expect, test } from "vitest";
import { bindingFault } from "../../src/commands/bindings.js";
import { commands } from "../../src/commands/table.js";
import { World } from "../support/world.js";

test.each([
  ["zooom", "Did you mean zoom?"],
  ["split --towrd right", "unknown option"],
  ["split --toward rihgt", "split: toward"],
  ["confirm 'Sure?' clsoe", "Did you mean close?"],
  ["doctor", "only in a shell"],
])("the binding %s cannot run", (line, cause) => {
  expect(bindingFault(line, commands)).toContain(cause);
});

test("a binding may hold what the console takes", () => {
  for (const line of ["say that's all", "/who", "agentmux who", "zoom --help"])
    expect(bindingFault(line, commands)).toBeUndefined();
});

test("whatever loads or checks the settings names a binding that cannot run, and the room starts all the same", async () => {
  const world = new World();
  world.write("repo/agentmux.toml", '[keys]\nx = ""\n[root_keys]\nf5 = "zooom"\n');
  for (const line of ["trust", "doctor", "config show", "up --detach --cmd cat", "config show mouse"]) {
    const { code, stdout, stderr } = await world.attempt(line.split(" "));
    expect(stdout + stderr, line).toContain('agentmux.toml:4: root_keys.f5: There is no command "zooom". Did you mean');
    expect(code, line).toBe(0);
  }
});
