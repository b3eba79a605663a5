// The page's built files. They hold nothing of the room, so they need no ticket.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { getMimeType } from "hono/utils/mime";
import type { Call } from "./context.js";
import { HttpRefusal } from "./http-refusal.js";

async function load(path: string) {
  const plain = await readFile(path);
  return { plain, packed: await promisify(gzip)(plain), tag: `W/"${createHash("sha1").update(plain).digest("hex")}"` };
}

export class Assets {
  /** A request picks from these, so it never names a path. */
  private readonly names: ReadonlySet<string>;
  private readonly loaded = new Map<string, ReturnType<typeof load>>();

  constructor(private readonly folder: string) {
    const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
    this.names = new Set(names.filter((name) => statSync(join(folder, name)).isFile()));
  }

  has(name: string): boolean {
    return this.names.has(name);
  }

  async serve(c: Call, name: string, status: 200 | 401 = 200): Promise<Response> {
    if (!this.has(name)) throw new HttpRefusal(404, "The page is missing from this copy of agentmux. Build it again.");
    if (!this.loaded.has(name)) this.loaded.set(name, load(join(this.folder, name)));
    const { plain, packed, tag } = await this.loaded.get(name)!;
    const type = getMimeType(name) ?? "application/octet-stream";
    const headers = { "content-type": type, "cache-control": "no-cache", etag: tag, vary: "accept-encoding" };
    if (status === 200 && c.req.header("if-none-match") === tag) return c.body(null, 304, headers);
    if (!/\bgzip\b/.test(c.req.header("accept-encoding") ?? "")) return c.body(plain, status, headers);
    return c.body(packed, status, { ...headers, "content-encoding": "gzip" });
  }
}
