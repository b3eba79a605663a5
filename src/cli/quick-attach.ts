// `agentmux attach [-r NAME]` without the command table, which would double the time to the first frame.
import { defaultRoom } from "../shared/places.js";
import { attach } from "./attach.js";
import { exitWith } from "./exit.js";

export async function quickAttach(
  room: string | undefined,
  runFully: (words: readonly string[]) => void,
): Promise<void> {
  try {
    const { message, next } = await attach(room ?? defaultRoom(), false);
    if (message) console.log(message);
    if (next) runFully(next);
  } catch (error) {
    exitWith(error);
  }
}
