// `restart` runs this in the version that it moves to, before it ends any agent. Fails if a server could not start.
import "../../panes/pty.js";
import Database from "better-sqlite3";
import { Config } from "../settings/config.js";
import { checkoutOf } from "../shared/places.js";
import { failureOf } from "../shared/refusal.js";
import { version } from "../shared/version.js";

try {
  new Database(":memory:").close();
  new Config(checkoutOf(process.cwd())).check();
  console.log(version);
} catch (error) {
  console.error(`Error: ${failureOf(error).message}`);
  process.exitCode = 1;
}
