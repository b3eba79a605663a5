// `init`: chooses the agents of a first agentmux.toml.
import { providerNamed, spelledOut } from "../agents/occupants.js";
import { writeStarter } from "../settings/starter.js";
import { checkedName, freeName } from "../shared/names.js";
import { configHere, isOnPath } from "./here.js";

/** With one CLI installed, it is there twice. With none, the file names the first two that agentmux knows. */
export function init(specs: readonly string[]): { file: string; agents: string[] } {
  const config = configHere();
  const { providers } = config.current;
  const found = providers.filter(isOnPath);
  const [first, second] = (found.length > 0 ? found : providers).map(({ name }) => name);
  const names: string[] = [];
  const agents = (specs.length > 0 ? specs : [first!, second ?? `${first}:reviewer`]).map((spec) => {
    const [spelling = "", name] = spelledOut(spec, config.settings).split(/:(.*)/s);
    const provider = providerNamed(spelling, providers).name;
    names.push(freeName(name === undefined ? provider : checkedName(name), names));
    return { provider, name: names.at(-1)! };
  });
  return { file: writeStarter(config, agents), agents: names };
}
