// The members and sticks as of the room's last event, so that drawing never waits for the database.
import type { Seat } from "../agents/seat.js";
import type { Room } from "../room/rules.js";
import type { Member, Stick } from "../room/types.js";
import type { Settings } from "../settings/schema.js";
import { operatorName, systemName, wholeChannel } from "../shared/names.js";
import { stickAt } from "../shared/places.js";
import { clockTime } from "../shared/text.js";
import { visible } from "../shared/texts/file-lists.js";
import { bold, colours, dim, type Line, lineWidth, type Span } from "./spans.js";

/** Red and yellow come last: they also mean trouble and attention. */
const memberColours = [colours.magenta, colours.cyan, colours.green, colours.blue, colours.yellow, colours.red];
export const stickMark = "◆";

type Seated = { readonly seat?: Seat | undefined };

export class Roster {
  members: readonly Member[] = [];
  sticks: readonly Stick[] = [];
  private readonly coloured: string[] = [];

  constructor(
    private readonly room: Room,
    private readonly settings: Pick<Settings, "operator_name">,
    /** Who sits at this screen: the operator, or on a joined machine its person. */
    readonly self: string,
    private readonly changed: () => void,
  ) {
    room.listen((events) => {
      if (events.some(({ type }) => type !== "message" && type !== "receipt")) void this.refresh();
    });
  }

  get names(): string[] {
    return this.members.map(({ name }) => name);
  }

  /** All that may follow an `@`, besides `everyone`. */
  get mentionable(): string[] {
    return [...new Set([...this.names, ...this.members.flatMap(({ tags }) => tags), wholeChannel])];
  }

  get agents(): Member[] {
    return this.members.filter(({ kind }) => kind === "agent");
  }

  async refresh(): Promise<void> {
    [this.members, this.sticks] = await Promise.all([this.room.members(), this.room.sticks()]);
    for (const { name } of this.agents) this.colourOf(name);
    this.changed();
  }

  colourOf(name: string): number | undefined {
    if (name === operatorName || name === systemName) return undefined;
    if (!this.coloured.includes(name)) this.coloured.push(name);
    return memberColours[this.coloured.indexOf(name) % memberColours.length];
  }

  named(name: string): Span {
    return bold(
      (name === operatorName && name === this.self && this.settings.operator_name) || name,
      this.colourOf(name),
    );
  }

  /** The stick of a tile's checkout. With no tile, or the console, the room's own. */
  stickOf(tile?: Seated): Stick | undefined {
    return stickAt(this.sticks, tile?.seat?.occupant.cwd);
  }

  /** A stick's holder, since when, and who waits, in as many words as fit. */
  stickLine(width: number, tile?: Seated): Line {
    const { holder, since, queue = [] } = this.stickOf(tile) ?? {};
    const stick = tile?.seat?.place ? `stick on ${visible(tile.seat.place)}` : "stick";
    if (!holder) return [dim(`${stick} free`)];
    const next = queue.length > 0 ? ` · next ${queue.join(", ")}` : "";
    const name = [bold(`${stickMark} `, this.colourOf(holder)), this.named(holder)];
    const wordings = [` has the ${stick} since ${clockTime(since!)}`, ` has the ${stick}`, " has the stick", ""];
    const lines = wordings.map((words) => [...name, dim(words + next)]);
    return lines.find((line) => lineWidth(line) <= width) ?? lines.at(-1)!;
  }
}
