// tmux's commonest commands in our words, for fingers that know them.

/** What followed the command's name. */
export interface Given {
  /** By letter: its value, or the letter itself for a flag that takes none. */
  readonly flags: Readonly<Record<string, string | undefined>>;
  readonly rest: readonly string[];
  /** What `-t` names, read as a pane and as a window. */
  readonly pane: string | undefined;
  readonly window: string | undefined;
}

export type Form = {
  /** tmux's name and its short forms. */
  readonly names: string;
  /** As for getopt: a colon follows a letter that takes a value. */
  readonly flags?: string;
} & (
  | { readonly advice: string }
  | {
      readonly ours: string;
      /** `-t` names a session. */
      readonly isOfRoom?: boolean;
      /** Words may follow the flags. */
      readonly hasRest?: boolean;
      /** The words after ours, with `--` before those given by position. Empty ones are left out. */
      words?(given: Given): readonly (string | false | undefined)[];
    }
);

const focused = ":";
const sides: Readonly<Record<string, string>> = { L: "left", R: "right", U: "up", D: "down" };

const option = (name: string, value: string | undefined): string[] => (value ? [name, value] : []);
const sideIn = ({ flags }: Given): string | undefined => Object.entries(sides).find(([key]) => flags[key])?.[1];
const splitSide = ({ flags: { h, b } }: Given): string => (h ? (b ? "left" : "right") : b ? "up" : "down");
const opening = ({ flags, rest }: Given) => [flags.d && "--background", ...option("--cmd", rest.join(" "))];
const onPane = ({ pane }: Given) => ["--", pane];
const onWindow = ({ window }: Given) => ["--", window];

/** A line takes the first form of its name that has all its flags. */
export const forms: readonly Form[] = [
  {
    names: "new-session new",
    flags: "Ads:",
    ours: "up",
    hasRest: true,
    words: ({ flags, rest }) => [flags.d && "--detach", ...option("-r", flags.s), ...option("--cmd", rest.join(" "))],
  },
  {
    names: "attach-session attach att at a",
    flags: "rt:",
    isOfRoom: true,
    ours: "attach",
    words: ({ flags }) => [flags.r && "--read-only"],
  },
  {
    names: "attach-session attach att at a",
    flags: "drt:",
    advice:
      "Attach without -d: the room takes the size of the terminal used last. To drop the others, run there: detach --others",
  },
  { names: "list-sessions", ours: "ls" },
  { names: "has-session has", flags: "t:", isOfRoom: true, ours: "status" },
  { names: "kill-session", flags: "t:", isOfRoom: true, ours: "down" },
  { names: "kill-server", ours: "down" },
  { names: "detach-client detach", flags: "a", ours: "detach", words: ({ flags }) => [flags.a && "--others"] },
  {
    names: "switch-client switchc",
    flags: "npt:",
    ours: "switch",
    words: ({ flags }) => [flags.p && "--previous", "--", flags.t],
  },
  { names: "choose-tree", flags: "Zsw", ours: "choose", words: ({ flags }) => [flags.w ? "window" : "room"] },

  {
    names: "new-window neww",
    flags: "dn:t:",
    isOfRoom: true,
    ours: "window new",
    hasRest: true,
    words: (given) => [...opening(given), "--", given.flags.n],
  },
  { names: "select-window selectw", flags: "t:", ours: "window select", words: onWindow },
  { names: "next-window next", ours: "window next" },
  { names: "previous-window prev", ours: "window previous" },
  { names: "last-window last", ours: "window last" },
  {
    names: "rename-window renamew",
    flags: "t:",
    ours: "window rename",
    hasRest: true,
    words: ({ window, rest }) => [...option("--window", window), "--", ...rest],
  },
  {
    names: "swap-window swapw move-window movew",
    flags: "ds:t:",
    ours: "window swap",
    words: ({ flags, window }) => [...option("--window", flags.s?.replace(/^:/, "")), "--", window],
  },
  { names: "kill-window killw", flags: "t:", ours: "window close", words: onWindow },
  { names: "list-windows lsw list-panes lsp", flags: "ast:", isOfRoom: true, ours: "window list" },
  { names: "select-layout selectl next-layout nextl", ours: "layout set", hasRest: true, words: ({ rest }) => rest },

  {
    names: "split-window splitw split",
    flags: "bdhvt:",
    ours: "split",
    hasRest: true,
    words: (given) => ["--toward", splitSide(given), ...opening(given), ...onPane(given)],
  },
  {
    names: "select-pane selectp",
    flags: "LRUDlt:",
    ours: "focus",
    words: (given) => [...option("--toward", sideIn(given)), given.flags.l && "--last", ...onPane(given)],
  },
  {
    names: "select-pane selectp",
    flags: "T:t:",
    ours: "rename",
    words: ({ flags, pane }) => [...option("--pane", pane), "--", flags.T],
  },
  { names: "last-pane lastp", ours: "focus --last" },
  { names: "display-panes displayp", ours: "choose pane" },
  {
    names: "resize-pane resizep resize",
    flags: "LRUDt:",
    ours: "resize",
    hasRest: true,
    words: (given) => [...option("--pane", given.pane), sideIn(given), ...given.rest],
  },
  { names: "resize-pane resizep resize", flags: "Zt:", ours: "zoom", words: onPane },
  {
    names: "swap-pane swapp",
    flags: "UDds:t:",
    ours: "swap",
    words: ({ flags: { U, D, s }, pane }) =>
      U || D ? [U && "--previous", "--", pane] : ["--", s ?? focused, pane ?? focused],
  },
  {
    names: "break-pane breakp",
    flags: "s:",
    ours: "window move",
    words: ({ flags }) => option("--pane", flags.s),
  },
  {
    names: "join-pane joinp move-pane movep",
    flags: "bhvs:t:",
    ours: "window move",
    words: (given) => ["--toward", splitSide(given), ...option("--pane", given.flags.s), "--", given.window ?? focused],
  },
  { names: "kill-pane killp", flags: "t:", ours: "close", words: onPane },
  { names: "respawn-pane respawnp", flags: "kt:", ours: "respawn", words: onPane },

  { names: "send", advice: "A message is sent with say. For keys, write send-keys, or name the pane with -t." },
  {
    names: "send-keys send",
    flags: "t:",
    ours: "press",
    hasRest: true,
    words: ({ pane = focused, rest }) => ["--or-type", "--", pane, ...rest],
  },
  {
    names: "send-keys send",
    flags: "lt:",
    ours: "type",
    hasRest: true,
    words: ({ pane = focused, rest }) => ["--", pane, rest.join("")],
  },
  {
    names: "capture-pane capturep capture",
    flags: "JpS:t:",
    ours: "capture",
    words: ({ flags, pane = focused }) => [flags.S?.startsWith("-") && "--history", "--", pane],
  },
  {
    names: "copy-mode",
    flags: "ut:",
    ours: "copy-mode",
    words: (given) => [given.flags.u && "--page-up", ...onPane(given)],
  },
  { names: "paste-buffer pasteb", flags: "pt:", ours: "paste", words: onPane },
  { names: "list-keys lsk", ours: "keys" },
  { names: "refresh-client refresh", ours: "redraw" },
  { names: "command-prompt", ours: "prompt" },

  {
    names: "set-option set set-window-option setw bind-key bind unbind-key unbind source-file source",
    advice: 'Keys and options go in config.toml, as in prefix = "Ctrl-a", and apply when you save it.',
  },
  { names: "show-options show show-window-options showw", advice: "The settings in force are listed by: config show" },
  { names: "rename-session", advice: "A room is renamed while it is down, in a shell: agentmux room rename" },
  { names: "show-messages showmsgs", advice: "The server's log is shown in a shell, by: agentmux logs" },
  {
    names: "display-message display",
    advice: "There are no format strings. Ask: status --json, or window list --json",
  },
  { names: "clear-history clearhist", advice: "Run clear in the pane. That empties its scrollback too." },
  { names: "rotate-window rotatew", advice: "Panes change places two at a time. See: help swap" },
  { names: "pipe-pane pipep", advice: "A pane's output goes to a file with record. See: help record" },
  {
    names: "list-buffers lsb choose-buffer show-buffer showb save-buffer saveb delete-buffer deleteb",
    advice: "There is one paste buffer, which is also your clipboard. For a pane's text, see: help capture",
  },
];
