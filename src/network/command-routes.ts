// The command table as routes: `task add` is POST /api/task/add. A command that only reads also takes GET.
import { Hono } from "hono";
import type { Caller } from "../agents/site.js";
import type { Command } from "../commands/command.js";
import { fieldsOf } from "../commands/grammar.js";
import { commands } from "../commands/table.js";
import { dispatch } from "../server/dispatch.js";
import type { Server } from "../server/server.js";
import { apiBodyBytesMax, requestBytesMax } from "../shared/limits.js";
import type { Uploads } from "./attachments.js";
import type { Call, Env } from "./context.js";
import { HttpRefusal } from "./http-refusal.js";
import { bodyUpTo, jsonAnswer, objectIn } from "./json.js";
import { isRead, leastRoleFor } from "./rights.js";

export const pathOf = ({ name }: Command): string => `/api/${name.replace(" ", "/")}`;
export const takesFiles = ({ input }: Command): boolean => "attach" in input.shape;
export const takesKey = ({ input }: Command): boolean => "idempotency_key" in input.shape;

/** Those that a shell or a terminal must run have no route. */
export const routedCommands = (): Command[] =>
  commands.filter(
    (command) => leastRoleFor(command) || !(command.isInternal || ["local", "client"].includes(command.runs)),
  );

export function mayCall({ remote, member }: Caller, command: Command): boolean {
  return remote ? remote.fieldsOf(command) !== undefined : member.kind === "operator" || command.callers === "anyone";
}

/** A query has only texts. One that is no number or flag is left for the command to refuse. */
function inputInQuery(c: Call, command: Command): Record<string, unknown> {
  const types = new Map(fieldsOf(command).map(({ name, type }) => [name, type]));
  const typed = (type: string | undefined, texts: string[]): unknown => {
    const text = texts.at(-1)!;
    if (type === "array") return texts;
    if (type === "boolean") return text === "" || text === "true" ? true : text === "false" ? false : text;
    return (type === "integer" || type === "number") && /^-?\d*\.?\d+$/.test(text) ? Number(text) : text;
  };
  return Object.fromEntries(Object.entries(c.req.queries()).map(([name, all]) => [name, typed(types.get(name), all)]));
}

const isForm = (c: Call): boolean => /^multipart\/form-data\b/i.test(c.req.header("content-type") ?? "");

export function commandRoutes(server: Server, uploads: Uploads): Hono<Env> {
  const app = new Hono<Env>();
  for (const command of routedCommands()) {
    const methods = isRead(command) ? ["GET", "POST"] : ["POST"];
    const hasFiles = (c: Call): boolean => takesFiles(command) && isForm(c);
    app.on(
      methods,
      pathOf(command),
      (c, next) => {
        // Before the body is read.
        c.var.caller.remote?.check(command, {});
        if (!mayCall(c.var.caller, command)) throw new HttpRefusal(403, `Only the operator may run ${command.name}.`);
        return bodyUpTo(hasFiles(c) ? requestBytesMax : apiBodyBytesMax)(c, next);
      },
      async (c) => {
        const { caller, signal } = c.var;
        const form = hasFiles(c) ? await uploads.read(c) : undefined;
        const given =
          c.req.method === "POST" ? objectIn(form?.input ?? (await c.req.text())) : inputInQuery(c, command);
        const key = takesKey(command) ? c.req.header("idempotency-key") : undefined;
        const input = { ...(form && { text: "" }), ...given, ...(key !== undefined && { idempotency_key: key }) };
        const context = { ...server.contextFor(caller, { signal }), uploads: form?.files, origin: c.var.door.origin };
        return jsonAnswer(c, await dispatch(command, input, context));
      },
    );
    app.all(pathOf(command), (c) => {
      c.header("allow", methods.join(", "));
      throw new HttpRefusal(405, `Use ${methods.join(" or ")} for ${command.name}.`);
    });
  }
  return app;
}
