// One modal dialog at a time. The browser keeps the focus in it, and gives it back afterwards.
import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./controls.js";

interface Shown {
  readonly id: number;
  readonly title: string;
  readonly body: VNode;
}

const shown = signal<Shown | undefined>();
let lastId = 0;

export function openDialog(title: string, body: VNode): void {
  closeDialog();
  shown.value = { id: ++lastId, title, body };
}

export function closeDialog(): void {
  document.querySelector("dialog")?.close();
  shown.value = undefined;
}

export function Dialogs() {
  const { id, title, body } = shown.value ?? {};
  return title ? (
    <Dialog key={id} title={title}>
      {body}
    </Dialog>
  ) : null;
}

function Dialog({ title, children }: { title: string; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onCancel={closeDialog}
      onPointerDown={({ target }) => target === dialog.current && closeDialog()}
    >
      <div class="dialog-body">
        <h2>{title}</h2>
        {children}
        <IconButton label="Close" icon={X} onClick={closeDialog} />
      </div>
    </dialog>
  );
}
