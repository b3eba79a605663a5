// Which tiles are in copy mode, the keys that work there, and what was copied last.
import { copyKeys } from "../../keymaps/copy-keys.js";
import { CopyMode, type CopyMotion } from "../../panes/copy-mode.js";
import { type Cursor, cursorAt, type Frame } from "../../panes/frame.js";
import { type Rect, type Size, sameSize } from "../../panes/geometry.js";
import { counted } from "../shared/text.js";
import type { Tile, Typing } from "./tile.js";
import type { Ui } from "./ui.js";

const jumps: Record<string, readonly ["forward" | "backward", boolean]> = {
  "jump-forward": ["forward", false],
  "jump-backward": ["backward", false],
  "jump-to-forward": ["forward", true],
  "jump-to-backward": ["backward", true],
};
const countMax = 100_000;
const hints = {
  vi: { q: "leave", v: "select", y: "copy", "?": "search up", n: "again", "@": "send to an agent" },
  emacs: {
    q: "leave",
    "Ctrl-Space": "select",
    "Alt-w": "copy",
    "Ctrl-r": "search up",
    n: "again",
    "@": "send to an agent",
  },
};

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

export class CopySession {
  readonly mode: CopyMode;
  private size: Size;
  private count = 0;
  private jump: (typeof jumps)[string] | undefined;
  private readonly style: "vi" | "emacs";

  constructor(
    private readonly ui: Ui,
    private readonly tile: Tile,
  ) {
    const text = tile.text();
    this.size = { cols: text.width, rows: tile.screenLines().length };
    this.mode = new CopyMode(text, this.size, tile.cursor, tile.flows?.());
    const { settings, environment } = ui.team.site;
    const { VISUAL, EDITOR = "vi" } = environment.current;
    this.style = settings.copy_keys ?? (/emacs|nano|micro|\bmg\b/.test(VISUAL ?? EDITOR) ? "emacs" : "vi");
  }

  get cursor(): Cursor {
    return cursorAt(this.mode.cursor);
  }

  get label(): string {
    const { above, total } = this.mode.position;
    return `copy ${above}/${total}`;
  }

  get hints(): [key: string, word: string][] {
    return Object.entries(hints[this.style]);
  }

  /** Its text is frozen, so it changes only with the operator's keys, which ask for a whole frame. */
  paint(frame: Frame, rect: Rect, isWhole: boolean): void {
    if (!isWhole) return;
    if (!sameSize(rect, this.size)) this.mode.resize({ cols: rect.cols, rows: rect.rows });
    this.size = rect;
    for (let y = 0; y < rect.rows; y++) frame.draw(rect.x, rect.y + y, rect.cols, this.mode.row(y));
  }

  input(key: Typing): void {
    if (key.type !== "key") return;
    const { jump, count } = this;
    this.jump = undefined;
    this.count = 0;
    this.ui.painter.allChanged();
    const digit = (this.style === "vi" ? /^(\d)$/ : /^Alt-(\d)$/).exec(key.name)?.[1];
    if (jump) this.mode.jump(key.text, ...jump);
    else if (digit && (count > 0 || digit !== "0")) this.count = Math.min(count * 10 + Number(digit), countMax);
    else this.act(key.name === "@" ? "send" : copyKeys[this.style][key.name], count || 1);
  }

  private act(action: string | undefined, count: number): void {
    const { ui, mode, tile } = this;
    if (action === undefined) return;
    if (action in jumps) this.jump = jumps[action];
    else if (action === "search-up" || action === "search-down") this.askSearch(action === "search-up" ? "up" : "down");
    else if (action === "send" && !mode.hasSelection) ui.tell("Select some text first.");
    else if (
      action === "send" ||
      action === "copy" ||
      action === "cancel" ||
      (action === "clear-selection" && !mode.hasSelection)
    ) {
      if (action === "copy") ui.copying.copySelection(this);
      if (action === "send") ui.dialogs.message({ from: `the pane ${tile.name}`, text: mode.selectedText() });
      ui.copying.leave(tile);
    } else mode.perform(action as CopyMotion, count);
  }

  private askSearch(direction: "up" | "down"): void {
    this.ui.dialogs.search(direction, (query) => {
      if (!query) this.mode.perform("search-again");
      else if (!this.mode.search(query, direction)) this.ui.tell(`Not found: ${query}`);
    });
  }
}
