import Database from "better-sqlite3";
import { Refusal } from "../shared/refusal.js";
import { migrations } from "./migrations.js";
import type { EventDetail, RoomEvent } from "./types.js";

type Value = string | number | Buffer | null;

/** What a rule works with: the database inside one transaction, the time, and the event log. */
export class Store {
  /** When the running rule began. Rules read no other clock. */
  now = 0;
  private readonly db: Database.Database;
  private readonly statements = new Map<string, Database.Statement<Value[]>>();
  private appended: RoomEvent[] = [];

  constructor(path: string) {
    this.db = new Database(path);
    try {
      this.prepare(path);
    } catch (error) {
      this.db.close();
      if (!(error instanceof Database.SqliteError && /NOTADB|CORRUPT/.test(error.code))) throw error;
      throw new Refusal(`${path} is damaged: ${error.message}. Move it aside, and the room starts with no history.`);
    }
  }

  private prepare(path: string): void {
    const version = this.db.pragma("user_version", { simple: true }) as number;
    if (version > migrations.length) {
      throw new Refusal(`A newer agentmux wrote ${path}. Upgrade agentmux to open this room.`);
    }
    this.db.pragma("journal_mode = WAL");
    // A reopened WAL database falls back to NORMAL, which can lose the last commits in a power cut.
    this.db.pragma("synchronous = FULL");
    this.db.pragma("foreign_keys = ON");
    this.db.transaction(() => {
      for (const step of migrations.slice(version)) this.db.exec(step);
      this.db.pragma(`user_version = ${migrations.length}`);
    })();
  }

  /** Runs a rule whole or not at all, and returns with its result the events that it committed. */
  transact<Result>(now: number, rule: () => Result): { result: Result; events: RoomEvent[] } {
    this.now = now;
    this.appended = [];
    return { result: this.db.transaction(rule)(), events: this.appended };
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.statement(sql).all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.statement(sql).get(...values) as Row | undefined;
  }

  /** Returns the id of the inserted row, if any. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.statement(sql).run(...values).lastInsertRowid);
  }

  append(event: EventDetail, member: number | null, message: number | null = null): void {
    const { type, ...detail } = event;
    const { id, channel } = this.get<{ id: number; channel: number }>(
      `INSERT INTO events (at, type, member, message, detail, channel)
       VALUES (?, ?, ?, ?, ?, coalesce(?, (SELECT channel FROM messages WHERE id = ?), 1)) RETURNING id, channel`,
      ...[this.now, type, member, message, JSON.stringify(detail), "channel" in event ? event.channel : null, message],
    )!;
    this.appended.push({ ...event, id, at: isoTime(this.now), member, message, channel });
  }

  close(): void {
    this.db.close();
  }

  private statement(sql: string): Database.Statement<Value[]> {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.db.prepare<Value[]>(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }
}

export function isoTime(ms: number): string {
  return new Date(ms).toISOString();
}
