import { commands } from "../commands/table.js";
import { fromTmux, isTmuxLine } from "../commands/tmux/translate.js";
import { defaultRoom } from "../shared/places.js";
import { runningRooms } from "../shared/socket/connection.js";

/** The words themselves, unless they are a line of tmux's. As there, a target is a pane before it is a room. */
export async function inOurWords(words: readonly string[]): Promise<readonly string[]> {
  if (!isTmuxLine(words, commands, ["r", "h"])) return words;
  const rooms = await runningRooms();
  const panes = rooms.find(({ room }) => room === defaultRoom())?.panes.map(({ name }) => name) ?? [];
  return fromTmux(
    words,
    rooms.map(({ room }) => room).filter((room) => !panes.includes(room)),
  );
}
