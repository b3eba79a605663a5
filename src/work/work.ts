// What tasks, reminders, capabilities and profiles need of the server beyond the room's rules.
import type { Site } from "../agents/site.js";
import type { Member } from "../room/types.js";
import type { Capability } from "../room/work/types.js";
import { Attendance } from "./attendance.js";
import { callCapability } from "./calling.js";
import type { Schedule } from "./schedule.js";
import { checkedSchema } from "./schemas.js";
import { Timekeeper } from "./timekeeper.js";

const changesCapabilities = ["capability", "joined", "left", "exited", "renamed", "removed", "offline", "online"];

export class Work {
  readonly attendance: Attendance;
  readonly call = callCapability;
  readonly checkedSchema = checkedSchema;
  private known: Promise<Capability[]> | undefined;

  constructor(private readonly site: Pick<Site, "room" | "settings">) {
    new Timekeeper(site.room);
    this.attendance = new Attendance(site.room, () => site.settings.offline_seconds * 1000);
    site.room.listen((events) => {
      if (events.some(({ type }) => changesCapabilities.includes(type))) this.known = undefined;
    });
  }

  /** What a member could call now. Each MCP request asks, so the room is read only after a change. */
  async callableBy({ id }: Member): Promise<Capability[]> {
    this.known ??= this.site.room.capabilities().catch((error) => {
      this.known = undefined;
      throw error;
    });
    return (await this.known).filter(({ isAvailable, ownerId }) => isAvailable && ownerId !== id);
  }

  async scheduleOf(words: string, zone: string | undefined): Promise<Schedule> {
    return (await import("./schedule.js")).scheduleOf(words, Date.now(), zone);
  }
}
