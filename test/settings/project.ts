// A checkout and a user's folders, for the settings without a server.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { Config } from "../../src/settings/config.js";
import { trust } from "../../src/settings/trust.js";

export class Project {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "agentmux-settings-")));
  readonly checkout = join(this.root, "repo");
  readonly file = join(this.checkout, "agentmux.toml");
  readonly userFile = join(this.root, "config/agentmux/config.toml");

  constructor(trusted?: string) {
    mkdirSync(this.checkout);
    vi.stubEnv("AGENTMUX_DATA_DIR", join(this.root, "data"));
    onTestFinished(() => {
      vi.unstubAllEnvs();
      rmSync(this.root, { recursive: true });
    });
    if (trusted !== undefined) this.writeTrusted(trusted);
  }

  get text() {
    return readFileSync(this.file, "utf8");
  }

  write(text, file = this.file) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }

  writeTrusted(text) {
    this.write(text);
    trust({ path: this.file, text });
  }

  config(env = {}) {
    return new Config(this.checkout, env, this.userFile);
  }
}
