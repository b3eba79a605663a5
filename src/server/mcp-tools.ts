// The command table and the members' capabilities as one caller's MCP tools.
import { type CallToolResult, ErrorCode, type Tool } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { call as callCapability } from "../commands/capabilities.js";
import type { Command, ServerContext } from "../commands/command.js";
import { isOpenTo, toolName } from "../commands/members-help.js";
import type { Capability } from "../room/work/types.js";
import { messageBytesMax } from "../shared/limits.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { quoted, suggestion } from "../shared/text.js";
import { capabilityTool, capabilityToolName } from "./capability-tools.js";
import { dispatch } from "./dispatch.js";

/** Without this, Claude Code saves a long result to a file and shows the model only its start. */
const wholeResults = { "anthropic/maxResultSizeChars": 2 * messageBytesMax };

/** An error of the protocol, where a refusal is a result. The SDK's own class would put its code in the message too. */
export class InvalidParams extends Error {
  readonly code = ErrorCode.InvalidParams;
}

export class Tools {
  private readonly commands: readonly Command[];
  private readonly listsAll: boolean;

  constructor(
    private readonly context: ServerContext,
    private readonly capabilities: readonly Capability[],
  ) {
    const { commands, caller, team } = context;
    this.listsAll = team.site.settings.tools === "all";
    this.commands = commands.filter(
      (command) =>
        (this.hasAllFields(command) || (command.tool && command.isToolFor?.(caller) !== false)) &&
        isOpenTo(caller, command),
    );
  }

  /** Differs whenever the list does. */
  get fingerprint(): string {
    return JSON.stringify([this.commands.map(({ name }) => name), this.capabilities.map(capabilityTool)]);
  }

  list(): Tool[] {
    return [
      ...this.commands.map((command) => toolOf(command, this.fieldsOf(command))),
      ...this.capabilities.map(capabilityTool),
    ];
  }

  /** Throws only for an unknown tool. */
  async call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const capability = this.capabilities.find((each) => capabilityToolName(each) === name);
    const command = capability ? callCapability : this.commandNamed(name);
    // Models send null for a field that they mean to leave out.
    const given = capability
      ? { name: capability.name, input: JSON.stringify(input) }
      : Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
    try {
      const result = await dispatch(command, given, { ...this.context, signal });
      return {
        content: [{ type: "text", text: command.tell?.(result) ?? JSON.stringify(result ?? {}) }],
        ...(command.name === "call" && command.exitCode!(result) !== 0 && { isError: true }),
      };
    } catch (error) {
      if (!(error instanceof Refusal)) console.error(error);
      return { isError: true, content: [{ type: "text", text: failureOf(error).message }] };
    }
  }

  private commandNamed(name: string): Command {
    const { commands, caller } = this.context;
    const command = commands.find((each) => toolName(each) === name);
    // A client may still list a tool that has gone, as `report` after a run. Its own refusal says more than ours.
    if (command && (command.tool || this.commands.includes(command))) return command;
    const wayOut =
      command && !command.isInternal && isOpenTo(caller, command)
        ? `Call the tool command with a line that starts: ${command.name}`
        : suggestion(name, [...this.commands.map(toolName), ...this.capabilities.map(capabilityToolName)]);
    throw new InvalidParams(`There is no tool ${quoted(name)}. ${wayOut}`);
  }

  private hasAllFields({ isInternal }: Command): boolean {
    return this.listsAll && !isInternal;
  }

  private fieldsOf(command: Command): readonly string[] {
    const { agent, remote } = this.context.caller;
    // Those who are never woken may wait for their mail.
    if (!this.hasAllFields(command) && (agent || command.name !== "inbox")) return command.tool!;
    return remote?.fieldsOf(command) ?? Object.keys(command.input.shape);
  }
}

function toolOf(command: Command, fields: readonly string[]): Tool {
  const { properties = {}, required = [] } = z.toJSONSchema(command.input, { io: "input" });
  const slim = fields.map((field) => {
    const { value: _, maximum, ...schema } = properties[field] as z.core.JSONSchema.JSONSchema;
    return [field, maximum === Number.MAX_SAFE_INTEGER ? schema : { ...schema, maximum }];
  });
  return {
    name: toolName(command),
    description: command.summary,
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(slim),
      required: required.filter((field) => fields.includes(field)),
    },
    ...(command.name === "inbox" && { _meta: wholeResults }),
  };
}
