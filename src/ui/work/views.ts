// The overlays for tasks, reminders and members. Each follows the room while it is open, and acts by command lines.

import type { Room } from "../../room/rules.js";
import { coalesced } from "../../shared/flow/coalesced.js";
import { failureOf } from "../../shared/refusal.js";
import { Editor } from "../editor.js";
import type { Overlay } from "../overlays/overlays.js";
import { promptOverlay } from "../overlays/widgets.js";
import type { Ui } from "../ui.js";
import { agendaView } from "./agenda.js";
import { BoardView } from "./board.js";
import { membersView } from "./members.js";

export interface LiveView {
  readonly overlay: Overlay;
  load(): Promise<void>;
}

export class WorkViews {
  /** One for all prompts, so that Up recalls a line that was refused. */
  private readonly editor = new Editor();
  private stopFollowing = (): void => {};

  constructor(readonly ui: Ui) {}

  get room(): Room {
    return this.ui.team.site.room;
  }

  board(name: string | undefined): Promise<void> {
    return this.open(new BoardView(this, name), (type) => ["task", "renamed", "joined", "left"].includes(type));
  }

  agenda(): Promise<void> {
    return this.open(agendaView(this), (type) => type !== "message" && type !== "receipt");
  }

  members(): Promise<void> {
    return this.open(membersView(this), () => true);
  }

  run(line: string): void {
    this.ui.keyboard.runBound(line, this.ui.latestViewer);
  }

  /** Asks for a line of text over the view, and runs the command line made from it. */
  prompt(title: string, lineFor: (text: string) => string, start = ""): void {
    const { overlays } = this.ui;
    const { editor } = this;
    editor.clear();
    editor.replace(0, 0, start);
    const submit = (text: string): void => {
      overlays.close();
      this.run(lineFor(text));
    };
    overlays.open(promptOverlay({ title, hint: "Enter goes ahead · Esc closes", editor, submit }));
  }

  private async open(view: LiveView, follows: (eventType: string) => boolean): Promise<void> {
    const { overlays } = this.ui;
    // However many events come while it loads, it loads once more.
    const reload = coalesced(async () => {
      await view.load().catch((error) => this.ui.tell(failureOf(error).message, true));
      overlays.changed();
    });
    await view.load();
    this.stopFollowing();
    if (overlays.current?.isLasting) overlays.close();
    const stopListening = this.room.listen((events) => events.some(({ type }) => follows(type)) && reload());
    this.stopFollowing = stopListening;
    overlays.open(Object.assign(view.overlay, { closed: stopListening }));
    reload();
  }
}
