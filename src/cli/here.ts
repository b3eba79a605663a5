// The settings and the agent CLIs that this shell has, in its folder.
import type { Provider } from "../../providers/provider.js";
import { programOf } from "../agents/occupants.js";
import { Config } from "../settings/config.js";
import { checkoutOf } from "../shared/places.js";

export function configHere(): Config {
  return new Config(checkoutOf(process.cwd()));
}

export function knownProviders(): readonly Provider[] {
  return configHere().current.providers;
}

export const isOnPath = (provider: Provider): boolean => programOf(provider, process.env.PATH ?? "") !== undefined;
