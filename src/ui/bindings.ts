// The key bindings in force.
import { type Bindings, type Keymap, keymaps } from "../../keymaps/presets.js";
import type { Settings } from "../settings/schema.js";

/** An empty line in the settings unbinds its key. */
export function keymapFor(settings: Settings): Keymap {
  const preset = keymaps[settings.keymap];
  const merged = (own: Bindings, users: Bindings): Bindings =>
    Object.fromEntries(Object.entries({ ...own, ...users }).filter(([, line]) => line));
  return {
    prefix: settings.prefix ?? preset.prefix,
    prefixed: merged(preset.prefixed, settings.keys),
    root: merged(preset.root, settings.root_keys),
  };
}
