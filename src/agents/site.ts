import type { Provider } from "../../providers/provider.js";
import type { Rights } from "../network/rights.js";
import type { Room } from "../room/rules.js";
import type { Member } from "../room/types.js";
import type { Config } from "../settings/config.js";
import type { Settings } from "../settings/schema.js";
import type { Turns } from "../turns/turns.js";
import type { Agent } from "./agent.js";
import type { PaneEnvironment } from "./environment.js";
import type { Seat } from "./seat.js";
import type { Tickets } from "./tickets.js";

/** Who is calling: a member, and the pane and agent that its ticket was made for. */
export interface Caller {
  readonly member: Member;
  readonly seat?: Seat;
  readonly agent?: Agent;
  /** What it may do, if it came by an invite or from a browser. */
  readonly remote?: Rights;
}

/** What all parts of a running room share. */
export interface Site {
  readonly name: string;
  readonly folder: string;
  /** Where the room was started, and where new shells open. */
  readonly cwd: string;
  readonly url: string;
  readonly room: Room;
  readonly turns: Turns;
  readonly operator: Member;
  /** It changes with the files, so read a value when it is needed. */
  readonly settings: Settings;
  readonly config: Config;
  readonly providers: readonly Provider[];
  readonly environment: PaneEnvironment;
  readonly tickets: Tickets<Caller>;
}
