// Members' capabilities as typed MCP tools.
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import type { Capability } from "../room/work/types.js";

export const capabilityToolName = ({ name }: Capability): string => `call_${name}`;

/**
 * A client or a model's API that dislikes one tool's schema fails for all tools. So the listed schema has only the
 * keywords that all of them take at its top. A call is checked against the whole schema all the same.
 */
export function capabilityTool(capability: Capability): Tool {
  const { properties = {}, required = [], $defs, definitions } = capability.schema as Tool["inputSchema"];
  const fields = Object.entries(properties).map(([name, schema]) => [name, typeof schema === "object" ? schema : {}]);
  return {
    name: capabilityToolName(capability),
    description: `Ask ${capability.owner}, another member, who describes it so: ${capability.description}`,
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(fields),
      required: required.filter((name) => Object.hasOwn(properties, name)),
      ...($defs !== undefined && { $defs }),
      ...(definitions !== undefined && { definitions }),
    },
  };
}
