// One tile in copy mode: its keys, and its place on the screen.
import { type CopyAction, copyKeys } from "../../keymaps/copy-keys.js";
import { copyHints } from "../../keymaps/hints.js";
import { CopyMode } from "../../panes/copy-mode.js";
import { type Cursor, cursorAt, type Frame } from "../../panes/frame.js";
import { type Rect, type Size, sameSize } from "../../panes/geometry.js";
import type { Tile, Typing } from "./tile.js";
import type { Ui } from "./ui.js";

const countMax = 100_000;

export class CopySession {
  readonly mode: CopyMode;
  private size: Size;
  private count = 0;
  private jump: [direction: "forward" | "backward", stopsShort: boolean] | undefined;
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
    return Object.entries(copyHints[this.style]);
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
    const action = copyKeys[this.style][key.name];
    if (jump) this.mode.jump(key.text, ...jump);
    else if (digit && (count > 0 || digit !== "0")) this.count = Math.min(count * 10 + Number(digit), countMax);
    else if (action) this.act(action, count || 1);
  }

  private act(action: CopyAction, count: number): void {
    const { ui, mode, tile } = this;
    switch (action) {
      case "jump-forward":
      case "jump-backward":
      case "jump-to-forward":
      case "jump-to-backward":
        this.jump = [action.endsWith("forward") ? "forward" : "backward", action.includes("-to-")];
        return;
      case "search-up":
        return this.askSearch("up");
      case "search-down":
        return this.askSearch("down");
      case "send":
        if (!mode.hasSelection) return ui.tell("Select some text first.");
        ui.dialogs.message({ from: `the pane ${tile.name}`, text: mode.selectedText() });
        return ui.copying.leave(tile);
      case "copy-to-end-of-line":
        mode.perform("begin-selection");
        mode.perform("end-of-line");
        return this.act("copy", 1);
      case "copy":
        ui.copying.copySelection(this);
        return ui.copying.leave(tile);
      case "cancel":
        return ui.copying.leave(tile);
      case "clear-selection":
        return mode.hasSelection ? mode.perform(action) : ui.copying.leave(tile);
      default:
        mode.perform(action, count);
    }
  }

  private askSearch(direction: "up" | "down"): void {
    this.ui.dialogs.search(direction, (query) => {
      if (!query) this.mode.perform("search-again");
      else if (!this.mode.search(query, direction)) this.ui.tell(`Not found: ${query}`);
    });
  }
}
