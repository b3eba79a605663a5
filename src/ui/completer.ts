import type { Candidate } from "../commands/completion.js";
import type { Editor } from "./editor.js";
import { dim, fit, inverse, type Line, plain } from "./spans.js";
import type { Typing } from "./tile.js";

const rowsMax = 6;

/** An editor whose candidates show as one types. Tab takes the first, and each further Tab the next. */
export class Completer {
  private cycle: { candidates: readonly Candidate[]; index: number } | undefined;

  constructor(
    private readonly editor: Editor,
    private readonly candidatesFor: (typedBeforeCursor: string) => readonly Candidate[],
  ) {}

  input(typing: Typing): void {
    const step = typing.type === "key" ? { Tab: 1, "Shift-Tab": -1 }[typing.name] : undefined;
    if (step === undefined) {
      this.cycle = undefined;
      this.editor.input(typing);
      return;
    }
    const { candidates, index } = this.cycle ?? { candidates: this.candidates(), index: step > 0 ? -1 : 0 };
    if (candidates.length === 0) return;
    const next = (index + step + candidates.length) % candidates.length;
    const { start, text } = candidates[next]!;
    this.editor.replace(start, this.editor.cursor, `${text} `);
    this.cycle = candidates.length > 1 ? { candidates, index: next } : undefined;
  }

  reset(): void {
    this.cycle = undefined;
  }

  lines(width: number): Line[] {
    const { candidates, index } = this.cycle ?? { candidates: this.candidates(), index: -1 };
    const first = Math.max(0, index - rowsMax + 1);
    const shown = candidates.slice(first, first + rowsMax);
    const column = Math.max(...shown.map(({ text }) => text.length));
    return shown.map(({ text, note }, row) => {
      const label = ` ${text.padEnd(column)} `;
      return fit([first + row === index ? inverse(label) : plain(label), dim(` ${note}`)], width);
    });
  }

  private candidates(): readonly Candidate[] {
    return this.candidatesFor(this.editor.typed.slice(0, this.editor.cursor));
  }
}
