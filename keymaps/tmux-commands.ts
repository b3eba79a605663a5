// tmux's commonest commands in our words, for fingers that know them.

interface Translation {
  readonly ours: string;
  /** What each of tmux's flags becomes. One that ends in `=` takes the next word, and a bare `=` keeps only that. */
  readonly flags?: Readonly<Record<string, string>>;
  /** The flag that takes the words left over. Without it they stay as they are. */
  readonly rest?: string;
}

const sides = (lead: string) => ({ L: `${lead}left`, R: `${lead}right`, U: `${lead}up`, D: `${lead}down` });

/** By tmux's name and its short forms. */
const translations: Readonly<Record<string, Translation>> = {
  "split-window splitw": { ours: "split", flags: { h: "--toward right", v: "--toward down", t: "=" }, rest: "--cmd" },
  "select-pane selectp": { ours: "focus", flags: { ...sides("--toward "), l: "--last", t: "=" } },
  "last-pane lastp": { ours: "focus --last" },
  "resize-pane resizep": { ours: "resize", flags: { ...sides(""), t: "--pane=" } },
  "swap-pane swapp": { ours: "swap", flags: { U: "--previous", D: "", s: "=", t: "=" } },
  "kill-pane killp": { ours: "close", flags: { t: "=" } },
  "respawn-pane respawnp": { ours: "respawn", flags: { k: "", t: "=" } },
  "break-pane breakp": { ours: "window move" },
  "join-pane joinp move-pane movep": { ours: "window move", flags: { t: "=", s: "--pane=" } },
  "capture-pane capturep": { ours: "capture", flags: { p: "", t: "=" } },
  "select-layout selectl next-layout nextl": { ours: "layout set" },
  "new-window neww": { ours: "window new", flags: { n: "=" }, rest: "--cmd" },
  "select-window selectw": { ours: "window select", flags: { t: "=" } },
  "next-window next": { ours: "window next" },
  "previous-window prev": { ours: "window previous" },
  "last-window last": { ours: "window last" },
  "rename-window renamew": { ours: "window rename", flags: { t: "--window=" } },
  "kill-window killw": { ours: "window close", flags: { t: "=" } },
  "list-windows lsw list-panes lsp": { ours: "window list" },
  "choose-tree list-sessions": { ours: "choose room" },
  "switch-client switchc": { ours: "switch", flags: { t: "=" } },
  "detach-client": { ours: "detach", flags: { a: "--others" } },
  "kill-session kill-server": { ours: "down" },
  "paste-buffer pasteb": { ours: "paste", flags: { p: "", t: "=" } },
  "list-keys lsk": { ours: "keys" },
  "refresh-client refresh": { ours: "redraw" },
  "command-prompt": { ours: "prompt" },
};

const inSettings = "Keys and options are set in config.toml, and apply when you save it.";
const pointers: Readonly<Record<string, string>> = {
  "set set-option setw set-window-option bind bind-key unbind unbind-key source source-file": inSettings,
  "send-keys send": "Here that is type PANE TEXT for text, and press PANE KEY for keys.",
  "new new-session": "A session is a room here. Start one in a shell: agentmux up -r NAME",
};

function entryFor<T>(table: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.entries(table).find(([names]) => names.split(" ").includes(name))?.[1];
}

export function isTmuxCommand(name: string): boolean {
  return (entryFor(translations, name) ?? entryFor(pointers, name)) !== undefined;
}

/** Our words for one of tmux's command lines, or a sentence that says where to look. */
export function fromTmux([name = "", ...given]: readonly string[]): string[] | { advice: string } {
  const translation = entryFor(translations, name);
  if (!translation) return { advice: entryFor(pointers, name) ?? "" };
  const { ours, flags = {}, rest } = translation;
  if (ours === "resize" && given.join(" ") === "-Z") return ["zoom"];
  const words = ours.split(" ");
  while (given[0]?.startsWith("-")) {
    const flag = given.shift()!;
    const meaning = flag.length === 2 ? flags[flag[1]!] : undefined;
    if (meaning === undefined) return { advice: `${name} is ${ours} here, and has no ${flag}. See: help ${ours}` };
    if (meaning.endsWith("=")) words.push(meaning.replace(/^=$/, "") + (given.shift() ?? "").replace(/^:/, ""));
    else words.push(...meaning.split(" ").filter(Boolean));
  }
  return [...words, ...(rest && given.length > 0 ? [rest, given.join(" ")] : given)];
}
