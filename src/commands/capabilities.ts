import * as z from "zod";
import type { Call, Capability } from "../room/work/types.js";
import {
  callBytesMax,
  callTimeoutSeconds,
  callTimeoutSecondsMax,
  lineCharsMax,
  modelWaitSeconds,
  schemaBytesMax,
} from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { jsonText, oneLine } from "../shared/text.js";
import { defineCommand, forAnyone } from "./command.js";
import { flag, longText } from "./fields.js";

const seconds = (description: string) =>
  z.number().min(0).max(callTimeoutSecondsMax).optional().meta({ description, value: "SECONDS" });

function capabilityLine({ name, owner, description, schema, isAvailable }: Capability): string {
  const required = Array.isArray(schema.required) ? schema.required : [];
  const fields = Object.keys(schema.properties ?? {}).map((field) => (required.includes(field) ? field : `${field}?`));
  return `${name} {${oneLine(fields.join(", "))}} by ${owner}${isAvailable ? "" : " (away)"}: ${description}`;
}

const capabilities = defineCommand({
  ...forAnyone,
  name: "capabilities",
  summary: "List the tools that members offer, or print one with its schema.",
  positional: "[name]",
  input: z.strictObject({ name: z.string().optional() }),
  run: async ({ room }, { name }) => ({
    capabilities: name === undefined ? await room.capabilities() : [await room.capabilityNamed(name)],
  }),
  show: ({ capabilities: all }) =>
    [...all.map(capabilityLine), ...(all.length === 1 ? [jsonText(all[0]!.schema)] : [])].join("\n") ||
    "No capabilities.",
});

const add = defineCommand({
  ...forAnyone,
  name: "capability add",
  summary: "Offer a tool to the others. Each call reaches you as a message, with its input checked.",
  positional: "<name> <description...>",
  isProse: true,
  input: z.strictObject({
    name: z.string(),
    description: z.string().trim().min(1).max(lineCharsMax),
    schema: longText(schemaBytesMax)
      .default("{}")
      .meta({ description: "A JSON Schema for the input. Default: any object.", value: "JSON" }),
  }),
  async run({ room, caller, server }, { schema, ...input }) {
    return room.addCapability({ owner: caller.member.id, ...input, schema: await server.work.checkedSchema(schema) });
  },
  show: (capability) => `Added ${capabilityLine(capability)}`,
});

const remove = defineCommand({
  ...forAnyone,
  name: "capability remove",
  summary: "Stop offering a tool.",
  positional: "<name>",
  input: z.strictObject({ name: z.string() }),
  run: ({ room, caller }, { name }) => room.removeCapability({ actor: caller.member.id, name }),
});

const answer = defineCommand({
  ...forAnyone,
  name: "capability answer",
  summary: "Give the result of a call that was made to you.",
  positional: "<call> <text...>",
  isProse: true,
  input: z.strictObject({
    call: z.string().meta({ description: "Its id, such as C4." }),
    text: longText(callBytesMax),
    failed: flag("The text says why it could not be done."),
  }),
  isRepeatable: true,
  run({ room, caller }, { text: result, ...input }) {
    if (Buffer.byteLength(result) > callBytesMax) {
      throw new Refusal(`The result is over ${callBytesMax / 1024} KB. Put it in a file and give the path.`);
    }
    return room.answerCall({ owner: caller.member.id, result, ...input });
  },
  show: ({ id, caller }) => `Answered C${id} for ${caller}.`,
});

function outcome({ id, capability, owner, state, result }: Call): string {
  if (state === "pending")
    return `C${id}: ${owner} has not answered yet. The result will come as a message, so do not call again.`;
  return state === "done" ? result! : `${capability} failed: ${result}`;
}

export const call = defineCommand({
  ...forAnyone,
  name: "call",
  summary: "Call another member's capability, and wait for the result.",
  positional: "<name> [input]",
  input: z.strictObject({
    name: z.string(),
    input: longText(callBytesMax).default("{}").meta({ description: "A JSON object, in single quotes." }),
    timeout: seconds(`The call fails if it has no answer by then. Default: ${callTimeoutSeconds}.`),
    wait: seconds(
      `Return after this long, and get the result as a message. Default: the time-out, or ${modelWaitSeconds} for a model.`,
    ),
  }),
  isRepeatable: true,
  run: ({ room, server, caller, signal }, calling) => server.work.call(room, caller.member, calling, signal),
  show: outcome,
  tell: (call) => (call.state === "done" ? `${call.owner} answered:\n${call.result}` : outcome(call)),
  exitCode: ({ state }) => Number(state !== "done" && state !== "pending"),
});

export const capabilityCommands = [capabilities, add, remove, call, answer];
