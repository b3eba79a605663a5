import { expect, test } from "vitest";
import { until } from "../support/until.js";
import { World } from "../support/world.js";

test("a script written for tmux builds its windows, types into a pane and reads it", async () => {
  const world = new World();
  const tmux = (line, ...more) => world.run(...line.split(" "), ...more);
  const windows = async () =>
    (await world.json("window", "list", "-r", "api")).windows.map(({ number, isCurrent, panes }) => {
      const names = panes.map(({ name, isFocused }) => (isFocused ? `[${name}]` : name));
      return `${number}${isCurrent ? "*" : ""} ${names.join(" ")}`;
    });

  await tmux("new -d -s api");
  await tmux("has-session -t api");
  await tmux("send-keys -t api", "echo sum-$((1+2))", "Enter");
  await until(async () => (await tmux("capture-pane -p -t api")).includes("sum-3"));

  await tmux("select-pane -t api");
  await tmux("split-window -dh -t api cat");
  await tmux("new-window -d -t api -n logs tee");
  expect(await windows()).toEqual(["0* [shell] cat console", "1 [tee]"]);
  await tmux("-r api swap-window -t -1");
  await tmux("select-pane -t api:.+");
  expect(await windows()).toEqual(["0 [tee]", "1* shell [cat] console"]);
  await tmux("-r api join-pane -b -s :logs");
  await tmux("kill-pane -t api:1.1");
  expect(await windows()).toEqual(["1* [tee] cat console"]);

  await tmux("kill-session -t api");
  await expect(tmux("has-session -t api")).rejects.toThrow("not running");
});
