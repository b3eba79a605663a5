import type { Terminal } from "@xterm/headless";
import type { OuterLooks } from "./outer-looks.js";
import type { XtermInternals } from "./xterm-internals.js";

type MouseTracking = "none" | "press" | "click" | "drag" | "motion";
type MouseEncoding = "bytes" | "utf8" | "sgr" | "urxvt" | "pixels";

const trackingModes: Record<number, MouseTracking> = { 9: "press", 1000: "click", 1002: "drag", 1003: "motion" };
const encodingModes: Record<number, MouseEncoding> = { 1005: "utf8", 1006: "sgr", 1015: "urxvt", 1016: "pixels" };
const alternateScrollMode = 1007;
const colourSchemeMode = 2031;
const graphemeMode = 2027;
/** The kitty protocol lets a terminal bound the stack and drop its oldest entries. */
const kittyStackMax = 16;
const kittyFlagsAll = 31;
/** Disambiguated and alternate keys. The others need a terminal that reports releases, and keys that make text. */
const kittyFlagsOnAnyTerminal = 1 | 4;

/** How the program in a pane has asked to be sent keys, pastes, focus changes and the mouse. */
export class InputModes {
  mouseTracking: MouseTracking = "none";
  mouseEncoding: MouseEncoding = "bytes";
  modifyOtherKeys = 0;
  /** On the alternate screen, the wheel sends arrow keys to a program that does not want the mouse. */
  alternateScroll = true;
  colourSchemeReports = false;
  private mainKitty = [0];
  private alternateKitty = [0];

  constructor(
    private readonly terminal: Terminal,
    private readonly internals: XtermInternals,
    private readonly looks: OuterLooks,
    reply: (text: string) => void,
  ) {
    this.followPrivateModes(reply);
    this.followKeyboardProtocols(reply);
  }

  get applicationCursor(): boolean {
    return this.internals.modes.applicationCursorKeys;
  }

  get applicationKeypad(): boolean {
    return this.internals.modes.applicationKeypad;
  }

  get bracketedPaste(): boolean {
    return this.internals.modes.bracketedPasteMode;
  }

  get focusReports(): boolean {
    return this.internals.modes.sendFocus;
  }

  get newlineMode(): boolean {
    return this.terminal.options.convertEol === true;
  }

  get kittyFlags(): number {
    return this.kittyStack.at(-1)!;
  }

  reset(): void {
    this.terminal.options.convertEol = false;
    this.mouseTracking = "none";
    this.mouseEncoding = "bytes";
    this.modifyOtherKeys = 0;
    this.alternateScroll = true;
    this.colourSchemeReports = false;
    this.mainKitty = [0];
    this.alternateKitty = [0];
  }

  private get kittyStack(): number[] {
    return this.internals.isAlternate ? this.alternateKitty : this.mainKitty;
  }

  private followPrivateModes(reply: (text: string) => void): void {
    const { parser } = this.terminal;
    for (const final of ["h", "l"]) {
      parser.registerCsiHandler({ prefix: "?", final }, (modes) => {
        for (const mode of modes) this.setMode(Number(mode), final === "h");
        return false;
      });
    }
    parser.registerCsiHandler({ prefix: "?", intermediates: "$", final: "p" }, ([mode]) => {
      const isSet = this.isSet(Number(mode));
      if (isSet !== undefined) reply(`\x1b[?${mode};${isSet ? 1 : 2}$y`);
      return isSet !== undefined;
    });
  }

  private setMode(mode: number, isOn: boolean): void {
    const tracking = trackingModes[mode];
    const encoding = encodingModes[mode];
    if (tracking) this.mouseTracking = isOn ? tracking : "none";
    // Programs ask for urxvt's encoding as a fallback beside SGR, in either order.
    else if (encoding === "urxvt" && this.mouseEncoding === "sgr") return;
    else if (encoding && (isOn || encoding === this.mouseEncoding)) this.mouseEncoding = isOn ? encoding : "bytes";
    else if (mode === alternateScrollMode) this.alternateScroll = isOn;
    else if (mode === colourSchemeMode) this.colourSchemeReports = isOn;
  }

  private isSet(mode: number): boolean | undefined {
    if (mode in encodingModes) return this.mouseEncoding === encodingModes[mode];
    if (mode === alternateScrollMode) return this.alternateScroll;
    if (mode === colourSchemeMode) return this.colourSchemeReports;
    return mode === graphemeMode ? true : undefined;
  }

  private followKeyboardProtocols(reply: (text: string) => void): void {
    const on = (prefix: string, final: string, handle: (first: number, second: number) => void): void => {
      this.terminal.parser.registerCsiHandler({ prefix, final }, ([first, second]) => {
        handle(Number(first ?? 0), Number(second ?? 0));
        return true;
      });
    };
    // A program learns what it can count on by setting flags and asking for them.
    on("?", "u", () =>
      reply(`\x1b[?${this.kittyFlags & (this.looks.speaksKitty ? kittyFlagsAll : kittyFlagsOnAnyTerminal)}u`),
    );
    on(">", "u", (flags) => {
      if (this.kittyStack.push(flags & kittyFlagsAll) > kittyStackMax) this.kittyStack.shift();
    });
    on("<", "u", (count) => {
      this.kittyStack.splice(-(count || 1));
      if (this.kittyStack.length === 0) this.kittyStack.push(0);
    });
    on("=", "u", (flags, how) => {
      const changed = how === 2 ? this.kittyFlags | flags : how === 3 ? this.kittyFlags & ~flags : flags;
      this.kittyStack.splice(-1, 1, changed & kittyFlagsAll);
    });
    on(">", "m", (resource, level) => {
      if (resource === 4 || (resource === 0 && level === 0)) this.modifyOtherKeys = level;
    });
    on(">", "n", (resource) => {
      if (resource === 4) this.modifyOtherKeys = 0;
    });
    on("?", "m", (resource) => {
      if (resource === 4) reply(`\x1b[>4;${this.modifyOtherKeys}m`);
    });
  }
}
