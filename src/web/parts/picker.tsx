// A list to choose from with the arrows while the focus stays in a text field.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { closeDialog, openDialog } from "./dialog.js";

export interface Choice {
  readonly label: string;
  readonly mark?: ComponentChildren;
  readonly aside?: ComponentChildren;
  readonly choose: () => unknown;
}

/** Those that begin with the typed text come first. */
export function matching<Item extends { label: string }>(items: readonly Item[], typed: string): Item[] {
  const placeIn = ({ label }: Item): number => label.toLowerCase().indexOf(typed.trim().toLowerCase());
  return items.filter((item) => placeIn(item) >= 0).sort((a, b) => Number(placeIn(a) > 1) - Number(placeIn(b) > 1));
}

export function useChoices(id: string, choices: readonly Choice[], typed: string) {
  const moved = useSignal({ typed, index: 0 });
  const index = moved.value.typed === typed ? Math.min(moved.value.index, choices.length - 1) : 0;
  const activeId = choices.length > 0 ? `${id}-${index}` : undefined;
  useLayoutEffect(() => void document.getElementById(activeId ?? id)?.scrollIntoView({ block: "nearest" }), [activeId]);

  /** Returns whether the key was the list's. */
  function takes(event: KeyboardEvent, choosingKeys = ["Enter"]): boolean {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (choices.length === 0 || event.isComposing || !(step || choosingKeys.includes(event.key))) return false;
    event.preventDefault();
    if (step) moved.value = { typed, index: (index + step + choices.length) % choices.length };
    else choices[index]!.choose();
    return true;
  }

  const list = choices.length > 0 && (
    <div id={id} class="choices" role="listbox" aria-label="Choices" tabIndex={-1}>
      {choices.map(({ label, mark, aside, choose }, at) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents: the text field has the keys
        <div
          key={label}
          id={`${id}-${at}`}
          role="option"
          tabIndex={-1}
          aria-selected={at === index}
          onMouseDown={(event) => event.preventDefault()}
          onClick={choose}
        >
          {mark}
          <span class="grow">{label}</span>
          {aside}
        </div>
      ))}
    </div>
  );
  return { list, takes, aria: { "aria-controls": activeId && id, "aria-activedescendant": activeId } };
}

function Picker({ hint, choicesFor }: { hint: string; choicesFor: (typed: string) => readonly Choice[] }) {
  const typed = useSignal("");
  const choices = choicesFor(typed.value).map((choice) => ({
    ...choice,
    choose() {
      closeDialog();
      choice.choose();
    },
  }));
  const { list, takes, aria } = useChoices("picker", choices, typed.value);
  return (
    <div class="picker">
      <input
        type="text"
        role="combobox"
        aria-label={hint}
        aria-expanded={choices.length > 0}
        placeholder={hint}
        autocomplete="off"
        {...aria}
        onInput={({ currentTarget }) => {
          typed.value = currentTarget.value;
        }}
        onKeyDown={(event) => takes(event)}
      />
      {list || <p class="muted">Nothing matches.</p>}
    </div>
  );
}

export function pick(title: string, hint: string, choicesFor: (typed: string) => readonly Choice[]): void {
  openDialog(title, <Picker hint={hint} choicesFor={choicesFor} />);
}

export function pickFrom(title: string, hint: string, choices: readonly Choice[]): void {
  pick(title, hint, (typed) => matching(choices, typed));
}
