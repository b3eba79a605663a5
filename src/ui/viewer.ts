// One attached terminal: what it can do, the modes we keep it in, and what it has been sent.
import { type Input, InputDecoder } from "../../keymaps/decoder.js";
import { Kitty } from "../../keymaps/encode-key.js";
import type { Abilities } from "../../panes/ansi-writer.js";
import { Compositor } from "../../panes/compositor.js";
import type { Frame } from "../../panes/frame.js";
import { type Size, sizeMax } from "../../panes/geometry.js";
import type { InputModes } from "../../panes/input-modes.js";
import type { OuterLooks } from "../../panes/outer-looks.js";
import type { Env, Parting, TerminalOffer } from "../shared/socket/protocol.js";
import { enterSequence, mouseSequence } from "../shared/terminal-modes.js";

/** The way to a terminal. Writing never blocks. */
export interface TerminalLink {
  readonly queuedBytes: number;
  write(bytes: Buffer): void;
  /** Restores the terminal and lets the client go. */
  close(parting: Parting): void;
}

interface ViewerOptions {
  readonly offer: TerminalOffer;
  readonly link: TerminalLink;
  readonly looks: OuterLooks;
  readonly escapeMs: number;
  readonly usesMouse: boolean;
  input(inputs: Input[]): void;
  /** Is offered plain text first, and returns whether it took it. */
  text(bytes: Buffer): boolean;
  /** The terminal has answered our questions, or has told us of other colours. */
  learned(): void;
}

/** Bells, titles and clipboard text are dropped for a terminal that is this far behind. Frames are never queued. */
const backlogBytesMax = 4 << 20;
const paletteQuestions = Array.from({ length: 16 }, (_, index) => `\x1b]4;${index};?\x07`).join("");
/** Every terminal answers the last one, DA1, and in order. So its answer says that no more will come. */
const questions = `\x1b]10;?\x07\x1b]11;?\x07\x1b]12;?\x07${paletteQuestions}\x1b[16t\x1b[?u\x1b[>q\x1b[c`;
const kittyDisambiguated = Kitty.Disambiguate | Kitty.Alternates;
const hasRgb = /kitty|ghostty|wezterm|alacritty|foot|iterm|contour|konsole|vte|xterm\.js|tmux|agentmux|direct/i;

function abilitiesOf(env: Env): Abilities {
  const { TERM = "", COLORTERM = "" } = env;
  const isRgb = /^(truecolor|24bit)$/i.test(COLORTERM) || hasRgb.test(TERM);
  const colours = isRgb ? "rgb" : TERM.includes("256") ? "256" : "16";
  return {
    colours,
    hasUnderlineStyles: isRgb && env.TERM_PROGRAM !== "Apple_Terminal",
    isChromePlain: Boolean(env.NO_COLOR),
  };
}

function bounded({ cols, rows }: Size): Size {
  return { cols: Math.min(cols, sizeMax.cols), rows: Math.min(rows, sizeMax.rows) };
}

export class Viewer {
  size: Size;
  readonly isReadOnly: boolean;
  readonly env: Env;
  /** The terminal's window has the desktop's focus, as far as it tells us. */
  isFocused = true;
  isAfterPrefix = false;
  private readonly link: TerminalLink;
  private readonly abilities: Abilities;
  private readonly compositor: Compositor;
  private readonly decoder: InputDecoder;
  private speaksKitty = false;
  private sent = { kitty: kittyDisambiguated, keypad: false, motion: false, title: "" };

  constructor(private readonly options: ViewerOptions) {
    const { offer, link } = options;
    this.size = bounded(offer);
    this.isReadOnly = offer.isReadOnly;
    this.env = offer.env;
    this.link = link;
    this.abilities = abilitiesOf(offer.env);
    this.compositor = new Compositor(this.size, this.abilities);
    this.decoder = new InputDecoder((inputs) => this.onInputs(inputs), options.escapeMs);
    this.send(enterSequence + (this.wantsMouse ? mouseSequence("drag") : "") + (this.isReadOnly ? "" : questions));
  }

  feed(bytes: Buffer): void {
    const isDone = this.decoder.isPlainText(bytes) && this.options.text(bytes);
    if (!isDone) this.decoder.feed(bytes);
  }

  resize(size: Size): void {
    this.size = bounded(size);
    this.startOver();
  }

  startOver(): void {
    this.compositor.reset(this.size);
  }

  /** A terminal that has not taken the last frame yet skips this one, and catches up when it has. */
  show(frame: Frame): void {
    if (this.link.queuedBytes > 0) return;
    const bytes = this.compositor.update(frame);
    if (bytes.length > 0) this.link.write(bytes);
  }

  /** Asks the terminal for what the focused program asked of us, so that it gets the very keys it would get outside. */
  followModes(modes: InputModes | undefined): void {
    const wanted = modes?.kittyFlags ?? 0;
    const kitty = this.speaksKitty
      ? kittyDisambiguated | wanted | (wanted & Kitty.AllKeys ? Kitty.Text : 0)
      : this.sent.kitty;
    const keypad = modes?.applicationKeypad ?? false;
    const motion = this.wantsMouse && modes?.mouseTracking === "motion";
    const { sent } = this;
    if (kitty !== sent.kitty) this.send(`\x1b[=${kitty}u`);
    if (keypad !== sent.keypad) this.send(keypad ? "\x1b=" : "\x1b>");
    if (motion !== sent.motion) this.send(mouseSequence(motion ? "motion" : "drag"));
    sent.kitty = kitty;
    sent.keypad = keypad;
    sent.motion = motion;
  }

  setTitle(title: string): void {
    if (title !== this.sent.title) this.send(`\x1b]2;${title}\x07`);
    this.sent.title = title;
  }

  /** `text` must be a label: one line with no control characters. */
  notify(text: string): void {
    const usesRxvtForm = this.env.VTE_VERSION || /foot|rxvt/.test(this.env.TERM ?? "");
    this.send(usesRxvtForm ? `\x1b]777;notify;agentmux;${text}\x07` : `\x1b]9;${text}\x07`);
  }

  send(text: string): void {
    if (this.link.queuedBytes < backlogBytesMax) this.link.write(Buffer.from(text));
  }

  close(parting: Parting): void {
    this.decoder.close();
    this.link.close(parting);
  }

  private get wantsMouse(): boolean {
    return this.options.usesMouse && !this.isReadOnly;
  }

  private onInputs(inputs: Input[]): void {
    for (const input of inputs) if (input.type === "reply") this.learn(input.sequence);
    this.options.input(inputs);
  }

  private learn(reply: string): void {
    const { looks, learned } = this.options;
    const [, selector, colour] = /^\x1b\](1[012]|4;\d{1,3});([^\x07\x1b]*)/.exec(reply) ?? [];
    const [, height, width] = /^\x1b\[6;(\d{1,3});(\d{1,3})t/.exec(reply) ?? [];
    if (selector) looks.learnColour(selector, colour!);
    else if (Number(height) > 0 && Number(width) > 0) looks.cellPixels = { cols: Number(width), rows: Number(height) };
    else if (/^\x1b\[\?\d+u/.test(reply)) this.speaksKitty = true;
    else if (reply.startsWith("\x1b[?997;") && !this.isReadOnly) this.send(questions);
    else if (/^\x1b\[\?[\d;]+c/.test(reply)) {
      looks.speaksKitty = this.speaksKitty;
      learned();
    }
    // ssh does not pass COLORTERM on, but the terminal's own name comes through.
    else if (reply.startsWith("\x1bP>|") && hasRgb.test(reply) && this.abilities.colours !== "rgb") {
      Object.assign(this.abilities, { colours: "rgb", hasUnderlineStyles: true });
      this.startOver();
    }
  }
}
