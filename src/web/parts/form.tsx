// A form that stays, with all that was typed, until the room has accepted it.
import { useSignal } from "@preact/signals";
import { Problem } from "./controls.js";
import { closeDialog, openDialog } from "./dialog.js";

export interface Field {
  readonly name: string;
  readonly label: string;
  readonly value?: string | undefined;
  readonly kind?: "lines" | "number" | "checkbox";
  readonly choices?: readonly (string | readonly [value: string, label: string])[];
  readonly isRequired?: boolean;
}

/** A field that was left empty is absent. */
export type Values = Record<string, string | undefined>;

interface FormProps {
  readonly note?: string;
  readonly fields?: readonly Field[];
  readonly verb: string;
  readonly isDangerous?: boolean;
  readonly submit: (values: Values) => Promise<unknown>;
}

function Control({ name, label, value, kind, choices, isRequired }: Field) {
  const common = { name, id: `field-${name}`, required: isRequired };
  const options = choices?.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  return (
    <div class={kind === "checkbox" ? "field check" : "field"}>
      <label for={common.id}>{label}</label>
      {options ? (
        <select {...common}>
          {options.map(([each, text]) => (
            <option key={each} value={each} selected={each === value}>
              {text}
            </option>
          ))}
        </select>
      ) : kind === "lines" ? (
        <textarea {...common} rows={3} defaultValue={value} />
      ) : kind === "checkbox" ? (
        <input {...common} type="checkbox" />
      ) : kind === "number" ? (
        <input {...common} type="number" min={1} defaultValue={value} />
      ) : (
        <input {...common} type="text" autocomplete="off" defaultValue={value} />
      )}
    </div>
  );
}

export function Form({ note, fields = [], verb, isDangerous, submit }: FormProps) {
  const problem = useSignal<string | undefined>();
  const isBusy = useSignal(false);
  async function send(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (isBusy.value) return;
    isBusy.value = true;
    const filled = [...new FormData(event.target as HTMLFormElement)].filter(([, value]) => value !== "");
    await submit(Object.fromEntries(filled) as Values).catch((error: Error) => {
      problem.value = error.message;
    });
    isBusy.value = false;
  }
  return (
    <form class="form" onSubmit={send}>
      {note && <p class="muted">{note}</p>}
      {fields.map((field) => (
        <Control key={field.name} {...field} />
      ))}
      <Problem text={problem.value} />
      <button type="submit" class={isDangerous ? "button danger" : "button primary"} aria-busy={isBusy.value}>
        {verb}
      </button>
    </form>
  );
}

/** `then` runs once the dialog has closed, so it may open another. */
export function askForm<Result>(
  title: string,
  form: Omit<FormProps, "submit">,
  send: (values: Values) => Promise<Result>,
  then?: (result: Result) => unknown,
): void {
  async function submit(values: Values): Promise<void> {
    const result = await send(values);
    closeDialog();
    then?.(result);
  }
  openDialog(title, <Form {...form} submit={submit} />);
}
