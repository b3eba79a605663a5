// The OpenAPI document: the commands' routes follow from their table, and the few others are listed here.
import * as z from "zod";
import type { Command } from "../commands/command.js";
import { idempotencyKeyMax } from "../shared/limits.js";
import type { Role } from "../shared/network/roles.js";
import { version } from "../shared/version.js";
import { pathOf, routedCommands, takesFiles, takesKey } from "./command-routes.js";
import { joinInput } from "./joining.js";
import { isRead, leastRoleFor, Rights } from "./rights.js";

type Schema = z.core.JSONSchema.JSONSchema;

const json = (schema: object) => ({ "application/json": { schema } });
const bodyOf = (schema: object) => ({ requestBody: { content: json(schema) } });
const inPath = (name: string, type = "string") => ({ name, in: "path", required: true, schema: { type } });

function answers(description: string, type = "application/json") {
  const schema = { type: type === "application/json" ? "object" : "string" };
  const refusal = { $ref: "#/components/responses/Refusal" };
  return { responses: { 200: { description, content: { [type]: { schema } } }, default: refusal } };
}

/** With only the fields that are open to the network, if the command is. */
function inputOf(command: Command): Schema & { properties: Record<string, Schema>; required: string[] } {
  const { properties = {}, required = [] } = z.toJSONSchema(command.input, { io: "input" });
  const fields = new Rights("operator").fieldsOf(command) ?? Object.keys(properties);
  const described = fields
    .filter((field) => field !== "idempotency_key")
    .map((field) => {
      const { value: _, ...schema } = properties[field] as Schema;
      return [field, schema];
    });
  return { type: "object", properties: Object.fromEntries(described), required, additionalProperties: false };
}

function operationsOf(command: Command) {
  const { name, summary, group } = command;
  const schema = inputOf(command);
  const id = name.replace(/[ -]/g, "_");
  const role = leastRoleFor(command);
  const shared = {
    summary,
    description: role ? `Needs the role ${role}.` : "Needs the ticket of a pane, on the room's own machine.",
    tags: [group],
    "x-role": role ?? "local",
    ...answers(`What \`agentmux ${name} --json\` prints.`),
  };
  const files = { type: "array", items: { type: "string", contentMediaType: "application/octet-stream" } };
  const form = { "multipart/form-data": { schema: { type: "object", properties: { input: schema, attach: files } } } };
  const post = {
    operationId: id,
    ...shared,
    ...(takesKey(command) && { parameters: [{ $ref: "#/components/parameters/IdempotencyKey" }] }),
    requestBody: { content: { ...json(schema), ...(takesFiles(command) && form) } },
  };
  const parameters = Object.entries(schema.properties).map(([field, each]) => ({
    name: field,
    in: "query",
    required: schema.required.includes(field),
    schema: each,
  }));
  return { post, ...(isRead(command) && { get: { operationId: `get_${id}`, ...shared, parameters } }) };
}

function route(operationId: string, role: Role | "none", summary: string, rest: object) {
  return { operationId, summary, tags: ["Access"], "x-role": role, ...(role === "none" && { security: [] }), ...rest };
}

const otherPaths = {
  "/join/{secret}": {
    get: route("read_invite", "none", "Explain how to join with this invite. It uses nothing up.", {
      parameters: [inPath("secret")],
      ...answers("The skill page.", "text/markdown"),
    }),
    post: route("join", "none", "Accept an invite.", {
      parameters: [inPath("secret")],
      ...bodyOf(z.toJSONSchema(joinInput, { io: "input" })),
      ...answers("{room, name, role, owner, ticket}. The ticket is shown only this once."),
    }),
  },
  "/api/me": { get: route("me", "viewer", "Say who you are.", answers("{room, name, role, commands, lastEvent}")) },
  "/api/sign-out": { post: route("sign_out", "viewer", "End this browser's cookie.", answers("{}")) },
  "/api/stream": {
    get: route("stream", "viewer", "Follow the events that you may read, from now or after an id.", {
      parameters: [
        { name: "after", in: "query", schema: { type: "integer", minimum: 0 } },
        { name: "Last-Event-ID", in: "header", schema: { type: "integer", minimum: 0 } },
      ],
      ...answers("Events as {id, at, type, member, channel, message, body?, receipt?}.", "text/event-stream"),
    }),
  },
  "/api/attachments/{message}/{place}": {
    get: route("download", "viewer", "Download an attachment. The first has place 0.", {
      parameters: [inPath("message", "integer"), inPath("place", "integer")],
      ...answers("The file.", "application/octet-stream"),
    }),
  },
  "/api/panes": { get: route("panes", "viewer", "List the panes that you may see.", answers("{panes}")) },
  "/api/panes/{pane}/screen": {
    get: route("screen", "viewer", "Watch a pane.", {
      parameters: [inPath("pane")],
      ...answers("Whole screens as {cols, rows, cursor, lines}.", "text/event-stream"),
    }),
  },
  "/api/rooms": { get: route("rooms", "operator", "List your running rooms, with unread counts.", answers("{rooms}")) },
  "/api/rooms/open": {
    post: route("open_room", "operator", "Get an address that signs in to another room.", {
      ...bodyOf({ type: "object", properties: { room: { type: "string" } }, required: ["room"] }),
      ...answers("{url}"),
    }),
  },
};

export function openApi(origin: string): object {
  const commandPaths = routedCommands().map((command) => [pathOf(command), operationsOf(command)]);
  return {
    openapi: "3.1.0",
    info: { title: "agentmux", version, description: "One room's commands and events." },
    servers: [{ url: origin }],
    security: [{ ticket: [] }],
    paths: { ...otherPaths, ...Object.fromEntries(commandPaths) },
    components: {
      securitySchemes: { ticket: { type: "http", scheme: "bearer" } },
      parameters: {
        IdempotencyKey: {
          name: "Idempotency-Key",
          in: "header",
          description: "Sent again with this key, the call takes effect once.",
          schema: { type: "string", minLength: 1, maxLength: idempotencyKeyMax },
        },
      },
      responses: {
        Refusal: {
          description: "400 wrong use, 401 no valid ticket, 403 not allowed, 409 refused, 413 too large, 429 too fast.",
          content: json({ type: "object", properties: { error: { type: "string" } }, required: ["error"] }),
        },
      },
    },
  };
}
