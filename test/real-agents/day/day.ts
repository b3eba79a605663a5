// A developer's desk for one day: the packed program, a repository, the real CLIs and the terminal they sit at.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Step } from "../../mock-models/mock.js";
import { installPacked } from "../../package/packed.js";
import type { OuterTerminal } from "../../support/outer-terminal.js";
import { until } from "../../support/until.js";
import { World } from "../../support/world.js";
import { focusIsOn } from "../../ui/stage.js";
import { RealAgent } from "../real-agent.js";
import { Remote } from "./remote.js";
import { picture } from "./report.js";

/** In the order of their panes' numbers. */
const paneNames = ["console", "claude", "codex", "gemini", "claude-2", "fix", "shell"];

/** An answer that fills a pane: "thought 1.", "thought 2." and so on. */
export const paragraphs = (word, count) => Array.from({ length: count }, (_, n) => `${word} ${n + 1}.`).join("\n\n");
/** How often a request's whole conversation holds a text. */
export const timesIn = ({ raw }, text) => JSON.stringify(raw).split(text).length - 1;

export class Day {
  readonly world = new World();
  terminal: OuterTerminal;
  claude: RealAgent;
  claude2: RealAgent;
  codex: RealAgent;
  gemini: RealAgent;
  remote: Remote;
  /** Gives the next step to a model that was left thinking. */
  goOn: (step: Step) => void;
  private installed;

  /** Codex does not trust the folder yet, and Gemini has neither a login nor our extension. */
  async begin() {
    const { world } = this;
    this.installed = await installPacked(world);
    world.write("home/.gitconfig", "[user]\nname = Developer\nemail = developer@example.com\n");
    world.write("repo/README.md", "# Shop\n");
    world.write("repo/parser.js", "export const parse = (text) => text.split(',');\n");
    this.git("add", ".");
    this.git("commit", "--message", "Start");
    this.remote = new Remote(world);
    await this.remote.logInAgain();

    this.claude = await RealAgent.install(world, "claude");
    this.claude2 = this.claude.sibling("claude-2");
    this.codex = await RealAgent.install(world, "codex");
    this.gemini = await RealAgent.install(world, "gemini");
    await world.run("uninstall", "gemini");
    const { security: _, ...settings } = JSON.parse(world.read("home/.gemini/settings.json"));
    world.write("home/.gemini/settings.json", JSON.stringify(settings));
    world.write("home/.codex/config.toml", world.read("home/.codex/config.toml").replace(/trust_level.*/, ""));
  }

  get agents() {
    return [this.claude, this.codex, this.gemini, this.claude2];
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.world.repo, env: this.world.env, encoding: "utf8" });
  }

  /** A model's step that writes a file of the repository. */
  writing(file, content) {
    return { write: { path: join(this.world.repo, file), content } };
  }

  async goTo(name) {
    this.terminal.type(`\x1b${paneNames.indexOf(name)}`);
    await focusIsOn(this.terminal, name);
  }

  /** Types a line into the console. */
  async enter(line) {
    await this.goTo("console");
    this.terminal.type(`${line}\r`);
  }

  /** Goes to an agent's dialog and presses Enter there. */
  async approve(agent) {
    await agent.is("blocked");
    await this.goTo(agent.name);
    await agent.approve(() => this.terminal.type("\r"));
  }

  /** Waits for words anywhere in the console's column, however they are wrapped. */
  consoleShows(...phrases) {
    const squashed = (text) => text.replace(/[\s│]/g, "");
    const column = () => {
      const { emulator } = this.terminal;
      const left = this.terminal.lines()[0].indexOf(" 0 console") - 1;
      const rowAt = (_, y) => emulator.buffer.active.getLine(y).translateToString(true, left);
      return squashed(Array.from({ length: emulator.rows - 1 }, rowAt).join(""));
    };
    return until(
      () => phrases.every((phrase) => column().includes(squashed(phrase))),
      () => `${phrases.join(" and ")} in the console:\n${this.terminal.text()}`,
    );
  }

  picture(name) {
    return picture(this.terminal, name);
  }

  async allIdle() {
    for (const agent of this.agents) await agent.is("idle");
  }

  /** Replaces the installed files, as a package manager does. */
  upgradeTo(next) {
    const { folder, version } = this.installed;
    for (const name of readdirSync(join(folder, "dist")).filter((each) => /\.c?js$/.test(each))) {
      const file = join(folder, "dist", name);
      const text = readFileSync(file, "utf8");
      rmSync(file);
      writeFileSync(file, text.replaceAll(`version:"${version}"`, `version:"${next}"`));
    }
  }
}
