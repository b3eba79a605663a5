// Which tiles are in copy mode, and what was copied last.
import { counted } from "../shared/text.js";
import { CopySession } from "./copy-session.js";
import type { Tile } from "./tile.js";
import type { Ui } from "./ui.js";

export class Copying {
  copied = "";
  private readonly sessions = new Map<Tile, CopySession>();

  constructor(private readonly ui: Ui) {}

  sessionOf(tile: Tile): CopySession | undefined {
    return this.sessions.size === 0 ? undefined : this.sessions.get(tile);
  }

  /** Gives the tile's session, a new one if need be, and takes it that the caller changes it. */
  enter(tile: Tile): CopySession {
    const session = this.sessions.get(tile) ?? new CopySession(this.ui, tile);
    this.sessions.set(tile, session);
    this.ui.painter.allChanged();
    return session;
  }

  leave(tile: Tile): void {
    if (this.sessions.delete(tile)) this.ui.painter.allChanged();
  }

  /** OSC 52 reaches the clipboard of the machine that the terminal is on, also over ssh. `p` is X11's primary selection. */
  copy(text: string, selections = "c"): void {
    this.copied = text;
    this.ui.latestViewer?.send(`\x1b]52;${selections};${Buffer.from(text).toString("base64")}\x07`);
  }

  copySelection({ mode }: CopySession): void {
    if (!mode.hasSelection) return;
    this.copy(mode.selectedText());
    this.ui.tell(`Copied ${counted([...this.copied].length, "character")}.`);
  }
}
