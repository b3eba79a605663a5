import { expect, test } from "vitest";
import { inOurWords } from "../../src/commands/bindings.js";
import { checkedInput, parseWords } from "../../src/commands/grammar.js";
import { commands } from "../../src/commands/table.js";
import { forms } from "../../src/commands/tmux/forms.js";
import { wordsOf } from "../../src/shared/command-line.js";

test.each([
  ["new -ds api", "up --detach -r api"],
  ["a -t api", "attach -r api"],
  ["attach -r -t api", "attach -r api --read-only"],
  ["attach -rt api", "attach -r api --read-only"],
  ["list-sessions", "choose room"],
  ["choose-tree", "choose room"],
  ["choose-tree -Zw", "choose window"],
  ["kill-session -t =api", "down -r api"],
  ["split -h", "split --toward right"],
  ["split-window -bh -c '#{pane_current_path}'", "split --toward left"],
  ["splitw -dv tail -f log", "split --toward down --background --cmd 'tail -f log'"],
  ["new-window -n logs", "window new logs"],
  ["kill-pane -t 2", "close 2"],
  ["select-pane -L", "focus --toward left"],
  ["select-pane -t :.+", "focus :.+"],
  ["select-pane -T logs", "rename logs"],
  ["select-window -t :=1", "window select 1"],
  ["swap-window -t -1", "window swap -- -1"],
  ["swap-pane -t 2", "swap : 2"],
  ["join-pane -hs :1", "window move --toward right --pane :1 :"],
  ["resize-pane -D 5", "resize down 5"],
  ["resize-pane -Z", "zoom"],
  ["select-layout tiled", "layout set tiled"],
  ["send-keys -t api:1.2 ls -l Enter", "press -r api --or-type -- :1.2 ls -l Enter"],
  ["send -lt dev Enter", "type dev Enter"],
  ["capture-pane -pS - -t dev", "capture --history dev"],
])("tmux's %s is our %s", (theirs, ours) => {
  const words = wordsOf(inOurWords(theirs, commands));
  expect(words).toEqual(wordsOf(ours));
  const { command, input } = parseWords(words, commands);
  checkedInput(command, input, true);
});

test.each([
  "say split-window",
  "attach -r api",
  "attach -rteam",
  "split --toward left",
  "resize left 3",
  "capture dev --history",
])("our own %s stays as it is", (line) => expect(inOurWords(line, commands)).toBe(line));

test.each([
  ["split-window -p 30", "takes no -p. See: help split"],
  ["kill-session api", "takes no api"],
  ["kill-pane -t", "takes no -t"],
  ["kill-pane -a", "takes no -a"],
  ["neww -c /tmp", "takes no -c"],
  ["neww \\; splitw", "one command"],
  ["attach -dt api", "detach --others"],
  ["send hello there", "sent with say"],
  ["send -X cancel", "takes no -X"],
  ["set -g mouse on", "config.toml"],
])("%s runs nothing, and points to what we have", (line, advice) => {
  expect(() => inOurWords(line, commands)).toThrow(advice);
});

test("each form stands for a command of ours, and its name hides no other", () => {
  const names = commands.map(({ name }) => name);
  for (const form of forms) {
    if (form.ours)
      expect(
        names.some((name) => `${form.ours} `.startsWith(`${name} `)),
        form.ours,
      ).toBe(true);
    for (const name of form.names.split(" ").filter((name) => names.includes(name)))
      expect(inOurWords(name, commands)).toBe(name);
  }
});
