import { expect, test } from "vitest";
import * as z from "zod";
import { checkedInput, parseWords, wordsIn } from "../../src/commands/grammar.js";
import { commands } from "../../src/commands/table.js";
import { Refusal } from "../../src/shared/refusal.js";
import { callCapability } from "../../src/work/calling.js";
import { checkedSchema } from "../../src/work/schemas.js";
import { testRoom } from "../room/test-room.js";

const huge = "x".repeat(1 << 20);
const hugeJson = JSON.stringify({ title: huge });

/** Valid values for a command's other fields, where any short word will not do. */
const samples = { id: 1, member: "bob", task: "T1", name: "lint", call: "C1" };

function sampleOf(name, schema) {
  if (schema.enum) return schema.enum[0];
  return samples[name] ?? { array: ["word"], object: {}, integer: 1, number: 1 }[schema.type] ?? "word";
}

/** Every text and list field that a member may fill, with an input that is valid but for that field's size. */
function* oversized() {
  for (const command of commands.filter(({ callers, runs }) => callers === "anyone" && runs !== "local")) {
    const { properties = {}, required = [] } = z.toJSONSchema(command.input, { io: "input" });
    const rest = Object.fromEntries(required.map((name) => [name, sampleOf(name, properties[name])]));
    for (const [field, { type, enum: choices, value }] of Object.entries(properties)) {
      const text = value === "JSON" || field === "input" ? hugeJson : huge;
      const values = type === "array" ? [[huge], Array(5000).fill("x")] : type === "string" && !choices ? [text] : [];
      for (const each of values) yield { command, field, input: { ...rest, [field]: each } };
    }
  }
}

test("every text and list that a member may give is refused when it is too large, and nothing is stored", async () => {
  const room = testRoom();
  const { ada, bob } = room.id;
  room.tell("ada", "to be edited");
  room.addTask({ actor: ada, title: "to be commented on" });
  room.addCapability({ owner: bob, name: "lint", description: "Lints", schema: {} });
  const worktrees = { review: (_team, _member, _agent, { objection }) => room.review({ objection }) };
  const server = { work: { checkedSchema, call: callCapability }, worktrees };
  const context = { room, server, caller: { member: { id: ada, name: "ada" } }, signal: new AbortController().signal };
  const eventCount = room.events.length;
  const [fields, unlimited] = [[], []];
  for (const { command, field, input } of oversized()) {
    const run = async () => command.run(context, checkedInput(command, input, false));
    const error = await run().then(
      () => new Error("accepted"),
      (error) => error,
    );
    const namesSize = /limit is|Too big|is over \d|1 to \d+ characters/.test(error.message);
    const isPattern = field === "snapshot";
    if (!(error instanceof Refusal && (namesSize || isPattern) && error.message.length < 200))
      unlimited.push(`${command.name} ${field}: ${error.message.slice(0, 100)}`);
    fields.push(`${command.name} ${field}`);
  }
  expect(unlimited).toEqual([]);
  expect(fields).toEqual(expect.arrayContaining(["say text", "say to", "channel invite members", "call input"]));
  expect(room.events).toHaveLength(eventCount);
});

test("a field with a limit of its own takes more than the default, and a note takes an apostrophe", () => {
  const text = `it's ${"x".repeat(7000)}`;
  for (const opening of ["say", "note set db", "edit 1", "task comment T1", "capability answer C1"]) {
    const { command, input } = parseWords(wordsIn(`${opening} ${text}`, commands), commands);
    expect(checkedInput(command, input, false).text).toBe(text);
  }
});
