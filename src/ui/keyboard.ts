// Where a key goes: to a binding, the open overlay, copy mode or the focused tile.
import type { Input } from "../../keymaps/decoder.js";
import type { Key } from "../../keymaps/key.js";
import { keyNamed } from "../../keymaps/key-names.js";
import { repeats } from "../../keymaps/presets.js";
import { unboundText } from "./status-line.js";
import type { Typing } from "./tile.js";
import type { Ui } from "./ui.js";
import type { Viewer } from "./viewer.js";

/** Keys wait for the command before them, so that they reach the pane it opens. A slow command does not hold them. */
const commandWaitMsMax = 1000;
/** A key that resizes or moves the focus can be pressed again without the prefix for this long. */
const repeatMs = 600;
/** Not every release is reported. A key that is still held after this long has repeated meanwhile. */
const keptMsMax = 1000;
const cancelKeys = ["Esc", "Ctrl-c", "Ctrl-g"];

export class Keyboard {
  /** When the latest input was read. Gaps between keys are judged by this, so a busy server does not widen them. */
  readAt = 0;
  private repeatUntil = 0;
  /** A key that types a character is bound without the prefix, or is the prefix. */
  private bindsText = false;
  /** The keymap that `bindsText` holds for. */
  private judged: Ui["keymap"] | undefined;
  private waiting: { viewer: Viewer; input: Input }[] | undefined;
  /** Sends on the keys that wait for a command. */
  release = (): void => {};
  /** The keys whose press no program saw, and when. Their release is kept from it too. */
  private readonly kept = new Map<string, number>();

  constructor(private readonly ui: Ui) {}

  read(viewer: Viewer, inputs: readonly Input[]): void {
    this.readAt = performance.now();
    for (const input of inputs) if (this.ui.viewers.includes(viewer)) this.handle(viewer, input);
  }

  /**
   * Most input is text for the focused program. It goes there without being decoded and encoded again, which is a
   * third of a keystroke's time. Returns false if anything else may want it.
   */
  readText(viewer: Viewer, bytes: Buffer): boolean {
    const { ui } = this;
    const tile = ui.painter.liveTile;
    const isUsual = ui.viewers[0] === viewer && !viewer.isReadOnly && !viewer.isAfterPrefix && !ui.notice;
    if (this.judged !== ui.keymap) {
      this.judged = ui.keymap;
      this.bindsText = [ui.keymap.prefix, ...Object.keys(ui.keymap.root)].some((name) => keyNamed(name).text);
    }
    if (!tile?.seat || !isUsual || this.waiting || this.repeatUntil > 0 || this.bindsText) return false;
    this.readAt = performance.now();
    if (!ui.guard.isClear(tile, false, this.readAt) || !tile.seat.type(bytes)) return false;
    ui.painter.keySent();
    return true;
  }

  private handle(viewer: Viewer, input: Input): void {
    const { ui } = this;
    if (this.waiting) this.waiting.push({ viewer, input });
    else if (viewer.isReadOnly) this.watcherInput(viewer, input);
    else if (input.type === "key") this.key(viewer, input);
    else if (input.type === "paste") {
      ui.touchedBy(viewer);
      this.setPrefixed(viewer, false);
      this.deliver(input);
    } else if (input.type === "mouse") ui.pointer.handle(viewer, input);
    else if (input.type === "focus") {
      viewer.isFocused = input.isFocused;
      if (input.isFocused) ui.touchedBy(viewer);
      if (input.isFocused) ui.channels.look();
      ui.workspace.focused.focusChanged(input.isFocused);
    }
  }

  /** Runs a command line for the operator, and holds what is typed meanwhile. */
  runBound(line: string, viewer: Viewer | undefined): void {
    const waiting: { viewer: Viewer; input: Input }[] = [];
    this.waiting = waiting;
    const release = (): void => {
      clearTimeout(timer);
      if (this.waiting !== waiting) return;
      this.waiting = undefined;
      for (const held of waiting) if (this.ui.viewers.includes(held.viewer)) this.handle(held.viewer, held.input);
      this.ui.painter.paintNow();
    };
    this.release = release;
    const timer = setTimeout(release, commandWaitMsMax);
    void this.ui.dialogs.runAndShow(line, viewer).then(release);
  }

  private key(viewer: Viewer, key: Key): void {
    const { ui } = this;
    const { prefix, prefixed, root } = ui.keymap;
    if (key.action === "release" || key.isModifier) return this.passOn(key);
    ui.touchedBy(viewer);
    ui.tell(undefined);
    const isPrefixed = viewer.isAfterPrefix;
    if (isPrefixed) this.setPrefixed(viewer, false);
    if (key.name === prefix && isPrefixed) return this.deliver(key);
    if (key.name === prefix) {
      this.keep(key);
      return this.setPrefixed(viewer, true);
    }
    const canRepeat = (isPrefixed || this.readAt < this.repeatUntil) && repeats(key.name, prefixed[key.name]);
    const line = isPrefixed || canRepeat ? prefixed[key.name] : ui.overlays.current ? undefined : root[key.name];
    this.repeatUntil = canRepeat ? this.readAt + repeatMs : 0;
    if (!line && !isPrefixed) return this.deliver(key);
    this.keep(key);
    if (line) this.runBound(line, viewer);
    else if (!cancelKeys.includes(key.name)) ui.tell(unboundText(ui, key.name));
  }

  private keep(typing: Typing): void {
    if (typing.type === "key") this.kept.set(typing.base, this.readAt);
  }

  /** A release, or a modifier on its own. Only programs that asked for them get these. */
  private passOn(key: Key): void {
    const tile = this.ui.workspace.focused;
    // A press that came as text is known only by the character that Shift made of it.
    const keptAt = this.kept.get(key.base) ?? this.kept.get(key.shifted) ?? -Infinity;
    this.kept.delete(key.base);
    this.kept.delete(key.shifted);
    if (this.readAt - keptAt > keptMsMax && tile.seat && !this.ui.overlays.current) tile.input(key);
  }

  private deliver(typing: Typing): void {
    const { ui } = this;
    const { focused } = ui.workspace;
    const copy = ui.copying.sessionOf(focused);
    if (ui.overlays.current) ui.overlays.input(typing);
    else if (copy) copy.input(typing);
    else if (ui.guard.admits(focused, typing, this.readAt)) {
      ui.painter.keySent();
      return focused.input(typing);
    }
    this.keep(typing);
  }

  /** A read-only terminal can leave, and do nothing else. */
  private watcherInput(viewer: Viewer, input: Input): void {
    if (input.type !== "key" || input.action === "release" || input.isModifier) return;
    const { prefix, prefixed } = this.ui.keymap;
    if (viewer.isAfterPrefix && prefixed[input.name] === "detach") this.ui.detach(viewer);
    viewer.isAfterPrefix = input.name === prefix;
  }

  private setPrefixed(viewer: Viewer, isAfterPrefix: boolean): void {
    viewer.isAfterPrefix = isAfterPrefix;
    this.ui.painter.chromeChanged();
  }
}
