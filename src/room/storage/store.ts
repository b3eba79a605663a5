import type Database from "better-sqlite3";
import { databaseLockedMsMax } from "../../shared/limits.js";
import type { EventDetail, RoomEvent } from "../types.js";
import { type Connection, openDatabase } from "./database.js";

type Value = string | number | Buffer | null;

/** What a rule works with: the database inside one transaction, the time, and the event log. */
export class Store {
  /** When the running rule began. Rules read no other clock. */
  now = 0;
  isReadOnly: boolean;
  readonly db: Connection;
  private readonly statements = new Map<string, Database.Statement<Value[]>>();
  private readonly transaction: Database.Transaction<(rule: () => unknown) => unknown>;
  private appended: RoomEvent[] = [];

  /** A path opens or creates the file. A connection is taken as it is. */
  constructor(database: string | Connection) {
    this.db = typeof database === "string" ? openDatabase(database) : database;
    this.isReadOnly = this.db.readonly;
    // Calls that share a commit each keep the pages that they change, which would otherwise spill into a file.
    this.db.pragma("temp_store = MEMORY");
    this.transaction = this.db.transaction((rule) => rule());
  }

  /** Runs a rule whole or not at all, and returns with its result the events that it committed. */
  transact<Result>(now: number, rule: () => Result): { result: Result; events: RoomEvent[] } {
    this.now = now;
    this.appended = [];
    // SQLite waits for another program's lock only at the start of a transaction.
    const result = this.transaction[this.isReadOnly ? "deferred" : "immediate"](rule) as Result;
    return { result, events: this.appended };
  }

  /** A part of a rule that may fail by itself, and then leaves neither a change nor an event. */
  attempt<Result>(part: () => Result): Result {
    const { length } = this.appended;
    try {
      return this.transaction(part) as Result;
    } catch (error) {
      this.appended.length = length;
      throw error;
    }
  }

  /** While it is set, a rule that writes fails at once. */
  setReadOnly(isReadOnly: boolean): void {
    this.isReadOnly = isReadOnly;
    this.db.pragma(`query_only = ${isReadOnly}`);
  }

  /** Throws, without waiting, unless this much can be written now. */
  tryWriting(bytes: number): void {
    this.db.pragma("busy_timeout = 0");
    try {
      this.run("INSERT OR REPLACE INTO facts (name, value) VALUES ('headroom', hex(randomblob(?)))", bytes / 2);
      this.run("DELETE FROM facts WHERE name = 'headroom'");
    } finally {
      this.db.pragma(`busy_timeout = ${databaseLockedMsMax}`);
    }
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.statement(sql)
      .pluck(false)
      .all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.statement(sql)
      .pluck(false)
      .get(...values) as Row | undefined;
  }

  /** The first value of each row. */
  column<Cell>(sql: string, ...values: Value[]): Cell[] {
    return this.statement(sql)
      .pluck()
      .all(...values) as Cell[];
  }

  /** The first value of the first row. */
  value<Cell>(sql: string, ...values: Value[]): Cell | undefined {
    return this.statement(sql)
      .pluck()
      .get(...values) as Cell | undefined;
  }

  /** That value, read as JSON. Many small rows cross into JavaScript far faster that way. */
  json<Parsed>(sql: string, ...values: Value[]): Parsed {
    return JSON.parse(this.value<string>(sql, ...values)!);
  }

  /** It rises with each row that is written. */
  get changes(): number {
    return this.value<number>("SELECT total_changes()")!;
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
