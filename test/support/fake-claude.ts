// A stand-in for Claude Code that a test directs: it draws that screen, and speaks those hooks and status reports.

export interface Wires {
  print(text: string): void;
  hook(
    payload: object,
  ): Promise<{ decision?: string; reason?: string; hookSpecificOutput?: { additionalContext?: string } }>;
}

const rule = "─".repeat(38);
const token = /\x1b\[200~(.*?)\x1b\[201~|\x1b\[\w|./gs;

export const permissionDialog = ["Do you want to proceed?", "❯ 1. Yes", "  2. No", "Esc to cancel"];
export const unknownMenu = ["Pick up where you left off", "> Yesterday", "  Last week"];

export class FakeClaude {
  /** Every byte that it got. */
  input = "";
  box = "";
  /** Every prompt that was submitted, and all that hooks added for the model. */
  readonly prompts: string[] = [];
  readonly contexts: string[] = [];
  /** How often Enter chose something in a dialog or a menu. */
  choices = 0;
  conversation = "own-conversation";
  /** The model's part in a turn. Resolves to its last words, or to nothing if the test ends the turn itself. */
  model: (context: string) => Promise<string | undefined> | string | undefined = () => "";
  hasHooks = true;
  hasReports = true;
  /** An Enter this soon after a paste is a line break. */
  pasteGuardMs = 0;
  /** How long it takes to get to its input. */
  lagMs = 0;
  private cover: string[] | undefined;
  private ghost = "";
  private transcript: string[] = [];
  private isWorking = false;
  private unread: string | undefined;
  private pastedAt = -Infinity;

  constructor(private readonly wires: Wires) {}

  start() {
    this.wires.print("\x1b[?2004h");
    this.rest("idle");
  }

  receive(bytes: string) {
    this.input += bytes;
    if (this.unread !== undefined) this.unread += bytes;
    else setTimeout(() => this.read(bytes), this.lagMs);
  }

  stopReading() {
    this.unread = "";
  }

  /** Gets all that has piled up in one read. */
  readOn() {
    const bytes = this.unread!;
    this.unread = undefined;
    this.read(bytes);
  }

  /** Shows these rows in place of the prompt, or with none the prompt again. */
  show(rows?: string[]) {
    this.cover = rows;
    this.draw();
  }

  suggest(text: string) {
    this.ghost = text;
    this.draw();
  }

  report(state: string) {
    if (this.hasReports) this.wires.print(`\x1b]7501;state=${state}:app=claude-code\x07`);
  }

  async hook(name: string, fields = {}) {
    if (!this.hasHooks) return {};
    const answer = await this.wires.hook({ hook_event_name: name, session_id: this.conversation, ...fields });
    const context = answer.hookSpecificOutput?.additionalContext;
    if (context) this.contexts.push(context);
    return answer;
  }

  async useTool(name = "Read", input = {}) {
    await this.hook("PreToolUse", { tool_name: name, tool_input: input });
    await this.hook("PostToolUse", { tool_name: name, tool_input: input });
  }

  async askPermission(command: string) {
    await this.hook("PermissionRequest", { tool_name: "Bash", tool_input: { command } });
    this.report("blocked:kind=permission");
    this.show(permissionDialog);
  }

  /** Begins a turn, as a submitted prompt or a finished background task does. */
  async begin(prompt: string) {
    this.isWorking = true;
    this.transcript = [];
    this.report("working");
    this.draw();
    const answer = await this.hook("UserPromptSubmit", { prompt });
    const lastWords = await this.model(answer.hookSpecificOutput?.additionalContext ?? "");
    if (lastWords !== undefined) await this.finish(lastWords);
  }

  /** Resolves to the stop guard's objection, if any. Then the turn goes on. */
  async finish(lastWords = "") {
    const { reason } = await this.hook("Stop", { last_assistant_message: lastWords });
    if (reason) return reason;
    this.transcript = lastWords ? [`● ${lastWords.replaceAll("\n", "\r\n  ")}`] : [];
    this.rest("done");
  }

  async hitLimit(words: string, menu?: string[]) {
    await this.hook("StopFailure", { error: "rate_limit", last_assistant_message: words });
    this.transcript = [`∷ API Error: ${words}`];
    this.cover = menu;
    this.rest("error");
  }

  /** Back to the prompt, with no hook. */
  rest(state = "idle") {
    this.isWorking = false;
    this.report(state);
    this.draw();
  }

  private read(bytes: string) {
    for (const [key, pasted] of bytes.matchAll(token)) {
      if (this.cover) this.choices += Number(key === "\r");
      else if (pasted !== undefined) [this.box, this.pastedAt] = [this.box + pasted, Date.now()];
      else if (key === "\r") this.enter();
      else if (key === "\x7f") this.box = this.box.slice(0, -1);
      else if (key === "\x1b") this.interrupt();
      else if (key >= " ") this.box += key;
    }
    this.draw();
  }

  private enter() {
    if (Date.now() - this.pastedAt < this.pasteGuardMs) this.box += "\n";
    else if (this.box) {
      const prompt = this.box;
      this.box = "";
      this.prompts.push(prompt);
      void this.begin(prompt);
    }
  }

  /** The model has not spoken, so the prompt comes back into the box. */
  private interrupt() {
    if (!this.isWorking) return;
    this.box = this.prompts.at(-1) ?? "";
    this.rest();
  }

  private draw() {
    const clear = "\x1b[H\x1b[2J";
    if (this.cover) return this.wires.print(clear + this.cover.join("\r\n"));
    const above = [...this.transcript, "", rule, `❯ ${this.box.replaceAll("\n", "\r\n  ")}`].join("\r\n");
    const ghost = this.box || !this.ghost ? "" : `\x1b[7m${this.ghost[0]}\x1b[0;2m${this.ghost.slice(1)}\x1b[0m`;
    const footer = this.isWorking ? "esc to interrupt" : "? for shortcuts";
    this.wires.print(`${clear}${above}\x1b7${ghost}\r\n${rule}\r\n  ${footer}\x1b8`);
  }
}
