// The diff of a checkout's turns, over the whole screen.

import type { Size } from "../../../panes/geometry.js";
import type { Turn } from "../../room/types.js";
import { historyPageMax, quotedHunkCharsMax } from "../../shared/limits.js";
import { checkoutOf } from "../../shared/places.js";
import { failureOf, Refusal } from "../../shared/refusal.js";
import { clockTime, counted } from "../../shared/text.js";
import { visible } from "../../shared/texts/file-lists.js";
import type { Overlay } from "../overlays/overlays.js";
import { nameOf, stepFor } from "../overlays/widgets.js";
import { dim, type Line, wrap } from "../spans.js";
import type { Typing } from "../tile.js";
import type { Ui } from "../ui.js";
import { DiffPage } from "./diff-page.js";
import { withFileList } from "./file-list.js";

/** Opens at the latest turn that changed a file in the focused pane's checkout. */
export async function showDiff(ui: Ui): Promise<void> {
  const { site } = ui.team;
  const { seat } = ui.workspace.focused;
  const member = seat?.agent?.member ?? seat?.member;
  const checkout = member ? await site.turns.checkoutOf(member) : checkoutOf(site.cwd);
  const all = await site.turns.list(historyPageMax);
  const turns = all.filter((turn) => turn.checkout === checkout && turn.files.length > 0);
  if (turns.length === 0) throw new Refusal("No turn has changed a file in this checkout yet.");
  const overlay = new DiffOverlay(ui, turns);
  await overlay.load(turns.length - 1);
  if (ui.overlays.current instanceof DiffOverlay) ui.overlays.close();
  ui.overlays.open(overlay);
}

class DiffOverlay implements Overlay {
  readonly isFull = true;
  readonly isLasting = true;
  readonly hint = "@ comments · n p hunks · ] [ files · ← → turns · j k Space scroll · q closes";
  private page = new DiffPage("");
  private problem = "";
  private shown = 0;
  private wanted = 0;

  constructor(
    private readonly ui: Ui,
    private readonly turns: readonly Turn[],
  ) {}

  get title(): string {
    const { turn, holder, startedAt, endedAt } = this.turns[this.shown]!;
    const time = endedAt ? `${clockTime(startedAt)}-${clockTime(endedAt)}` : `since ${clockTime(startedAt)}`;
    const parts = [
      `Turn ${turn}`,
      holder ?? "no holder",
      time,
      counted(this.page.files.length, "file"),
      this.page.place,
    ];
    return parts.filter(Boolean).join(" · ");
  }

  async load(index: number): Promise<void> {
    const turn = this.turns[index];
    if (!turn) return this.ui.tell(`No ${index < 0 ? "earlier" : "later"} turn changed a file here.`);
    this.wanted = index;
    const { patch, problem } = await this.ui.team.site.turns.diff(`${turn.turn}`, turn.checkout).then(
      ({ patch }) => ({ patch, problem: "This turn's changes have been taken back." }),
      (error) => ({ patch: "", problem: failureOf(error).message }),
    );
    // A later key has asked for another turn.
    if (this.wanted !== index) return;
    [this.page, this.problem, this.shown] = [new DiffPage(patch), problem, index];
    this.ui.overlays.changed();
  }

  view(room: Size): { lines: Line[] } {
    return { lines: this.page.stop ? withFileList(this.page, room) : wrap([dim(this.problem)], room.cols) };
  }

  scroll(rows: number): void {
    this.page.scroll(rows);
  }

  input(typing: Typing): void {
    const { page } = this;
    const key = nameOf(typing);
    const step = (back: string, on: string): number =>
      Number(on.split(" ").includes(key)) - Number(back.split(" ").includes(key));
    const [hunks, files, turns] = [step("p N", "n"), step("[ Shift-Tab", "] Tab"), step("Left h", "Right l")];
    if (key === "q") this.ui.overlays.close();
    else if (key === "@" || key === "Enter") this.comment();
    else if (hunks) page.stepHunk(hunks);
    else if (files) page.stepFile(files);
    else if (turns) void this.load(this.wanted + turns);
    else page.scroll(stepFor(key, page.shownRows));
  }

  /** To the turn's holder, if that is an agent that is still here. */
  private comment(): void {
    const { stop } = this.page;
    if (!stop) return;
    const { turn, holder } = this.turns[this.shown]!;
    const { file, hunk } = stop;
    const text = hunk ? [hunk.header, ...hunk.lines].join("\n") : [file.change, ...file.notes].join(", ");
    const to = this.ui.roster.agents.find(({ name }) => name === holder)?.name;
    this.ui.dialogs.message({ from: `turn ${turn}, ${visible(file.path)}`, text: quotable(text), to });
  }
}

/** A new file is one hunk, and may be larger than a message. */
function quotable(text: string): string {
  if (text.length <= quotedHunkCharsMax) return text;
  return `${text.slice(0, quotedHunkCharsMax)}\n[Cut short. The diff command has the rest.]`;
}
