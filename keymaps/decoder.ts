import { StringDecoder } from "node:string_decoder";
import { asciiKeys } from "./decode-key.js";
import { type Input, scanInput, sequenceBytesMax } from "./scan-input.js";

export type { Mouse } from "./mouse.js";
export type { Input };

/** Esc and one more byte is either Alt with that key or the start of a sequence. A key must not lag for long. */
export const introducerWaitMs = 60;
/** Anything longer is almost surely a sequence that a slow link has cut. After this it counts as typed keys. */
export const sequenceWaitMs = 500;
/** A paste whose end was lost would swallow all typing, so this much silence ends it. */
export const pasteWaitMs = 2000;
/** A longer paste is handed on in pieces of this size. */
export const pasteBytesMax = 4 * 1024 * 1024;

const pasteStart = "\x1b[200~";
const pasteEnd = "\x1b[201~";

interface Paste {
  readonly utf8: StringDecoder;
  text: string;
  bytes: number;
}

/** Turns the bytes from a terminal, cut anywhere, into keys, pastes, mouse reports and answers. */
export class InputDecoder {
  /** The start of an unfinished input, one character a byte. */
  private pending = "";
  private paste: Paste | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly emit: (inputs: Input[]) => void,
    private readonly escapeMs = 20,
  ) {}

  /** Whether these bytes are whole characters that every pane gets as they are, with no sequence or paste open. */
  isPlainText(bytes: Buffer): boolean {
    if (this.timer) return false;
    for (let at = 0; at < bytes.length; ) {
      const first = bytes[at++]!;
      if (first < 0x20 || first === 0x7f || (first > 0x7f && first < 0xc3) || first > 0xf4) return false;
      const following = first < 0x80 ? 0 : first < 0xe0 ? 1 : first < 0xf0 ? 2 : 3;
      for (const end = at + following; at < end; at++) if ((bytes[at] ?? 0) >> 6 !== 2) return false;
    }
    return true;
  }

  feed(bytes: Buffer): void {
    const key = bytes.length === 1 && !this.timer && bytes[0] !== 0x1b && asciiKeys[bytes[0]!];
    if (key) this.emit([key]);
    else if (bytes.length > 0) this.decode(this.pending + bytes.toString("latin1"), false);
  }

  /** Drops whatever is unfinished. */
  close(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.paste = undefined;
    this.pending = "";
  }

  private decode(bytes: string, isLast: boolean): void {
    const inputs: Input[] = [];
    let at = 0;
    for (;;) {
      if (this.paste) at = this.readPaste(this.paste, bytes, at, isLast, inputs);
      if (this.paste || at === bytes.length) break;
      if (bytes.startsWith(pasteStart, at)) {
        this.paste = { utf8: new StringDecoder(), text: "", bytes: 0 };
        at += pasteStart.length;
        continue;
      }
      const scanned = scanInput(bytes, at, isLast);
      if (!scanned) break;
      inputs.push(scanned.input);
      at = scanned.end;
    }
    // More of the same sequence does not put its deadline off, or a trickle could hold it for ever.
    const keepsDeadline = at === 0 && !this.paste && this.pending.length > 2;
    this.pending = withinBound(bytes.slice(at));
    if (!keepsDeadline) this.wait();
    if (inputs.length > 0) this.emit(inputs);
  }

  /** Takes in what belongs to the paste, and returns where that ends. */
  private readPaste(paste: Paste, bytes: string, from: number, isLast: boolean, inputs: Input[]): number {
    const marker = bytes.indexOf(pasteEnd, from);
    const end = marker >= 0 ? marker : isLast ? bytes.length : Math.max(from, beforeCutMarker(bytes));
    for (let at = from; at < end; ) {
      if (paste.bytes === pasteBytesMax) {
        inputs.push({ type: "paste", text: paste.text });
        paste.text = "";
        paste.bytes = 0;
      }
      const length = Math.min(end - at, pasteBytesMax - paste.bytes);
      paste.text += paste.utf8.write(Buffer.from(bytes.slice(at, at + length), "latin1"));
      paste.bytes += length;
      at += length;
    }
    if (marker < 0 && !isLast) return end;
    inputs.push({ type: "paste", text: paste.text + paste.utf8.end() });
    this.paste = undefined;
    return marker < 0 ? end : end + pasteEnd.length;
  }

  private wait(): void {
    clearTimeout(this.timer);
    this.timer =
      this.paste || this.pending ? setTimeout(() => this.decode(this.pending, true), this.waitMs) : undefined;
  }

  private get waitMs(): number {
    if (this.paste) return pasteWaitMs;
    if (this.pending === "\x1b" || this.pending === "\x1b\x1b") return this.escapeMs;
    const isIntroducer = this.pending.length === 2 && this.pending[0] === "\x1b";
    return Math.max(this.escapeMs, isIntroducer ? introducerWaitMs : sequenceWaitMs);
  }
}

function beforeCutMarker(bytes: string): number {
  const last = bytes.lastIndexOf("\x1b");
  return last >= 0 && pasteEnd.startsWith(bytes.slice(last)) ? last : bytes.length;
}

/** Drops the middle of an overlong sequence. It stays overlong, and keeps a last Esc that may begin its end. */
function withinBound(pending: string): string {
  return pending.length > sequenceBytesMax + 2 ? pending.slice(0, sequenceBytesMax + 1) + pending.at(-1) : pending;
}
