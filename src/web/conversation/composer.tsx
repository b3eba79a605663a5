// Where a message is written. Nothing that was typed is lost to a refusal, a lost link or a reload.
import { useSignal } from "@preact/signals";
import { AtSign, Paperclip, SendHorizontal, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Queue } from "../../shared/flow/queue.js";
import { attachmentBytesMax, attachmentsMax } from "../../shared/limits.js";
import { IconButton, Problem } from "../parts/controls.js";
import { useChoices } from "../parts/picker.js";
import { call } from "../state/api.js";
import type { Place } from "../state/feed.js";
import { me } from "../state/session.js";
import { completions, mentionBegun } from "./completion.js";

const isTouch = matchMedia("(pointer: coarse)").matches;

function problemWith(files: readonly File[]): string | undefined {
  const large = files.find(({ size }) => size > attachmentBytesMax);
  if (large) return `${large.name} is over ${attachmentBytesMax >> 20} MB, which is the limit. Send its path.`;
  return files.length > attachmentsMax ? `A message takes up to ${attachmentsMax} attachments.` : undefined;
}

/** It reads its draft only when it mounts, so give it the place as its `key`. */
export function Composer({ place, label, onSent }: { place: Place; label: string; onSent?: () => void }) {
  const draftKey = `draft ${me.value.room} ${place.thread ?? place.channel}`;
  const field = useRef<HTMLTextAreaElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const files = useSignal<readonly File[]>([]);
  const begun = useSignal<string | undefined>();
  const problem = useSignal<string | undefined>();
  /** The last message that got no answer. Sent again unchanged, it keeps its key and so arrives once. */
  const unanswered = useRef({ text: "", files: files.value, key: "" });
  /** Messages go out one after the other, so that they arrive in order. */
  const sending = useRef(new Queue());
  /** The messages that have come back into the box since the last was sent. The next one goes after them. */
  const returned = useRef("");

  useLayoutEffect(() => {
    field.current!.value = sessionStorage.getItem(draftKey) ?? "";
    if (!isTouch) field.current!.focus();
  }, []);

  function changed(): void {
    sessionStorage.setItem(draftKey, field.current!.value);
    begun.value = mentionBegun(field.current!);
  }

  function insert(text: string, replacedChars = 0): void {
    const { selectionStart, selectionEnd } = field.current!;
    field.current!.setRangeText(text, selectionStart - replacedChars, selectionEnd, "end");
    field.current!.focus();
    changed();
  }

  function attach(added: FileList | null | undefined, event?: Event): void {
    if (!added?.length) return;
    event?.preventDefault();
    const all = [...files.value, ...added];
    problem.value = problemWith(all);
    if (!problem.value) files.value = all;
  }

  function send(): void {
    const box = field.current!;
    const attached = files.value;
    const text = box.value.trim() ? box.value : attached.map(({ name }) => name).join(", ");
    if (!text) return;
    const last = unanswered.current;
    const isAgain =
      last.text === text &&
      attached.length === last.files.length &&
      attached.every((file) => last.files.includes(file));
    const key = isAgain ? last.key : crypto.randomUUID();
    const where = place.thread ? { reply_to: place.thread } : { channel: place.channel };
    box.value = returned.current = "";
    files.value = [];
    problem.value = undefined;
    changed();
    void sending.current.run(async () => {
      try {
        await call("say", { text, ...where }, { files: attached, key });
        unanswered.current = { text: "", files: [], key: "" };
        onSent?.();
      } catch (error) {
        unanswered.current = { text, files: attached, key };
        const before = box.value.startsWith(returned.current) ? returned.current : "";
        const after = box.value.slice(before.length).replace(/^\n/, "");
        returned.current = [before, text].filter(Boolean).join("\n");
        box.value = [returned.current, after].filter(Boolean).join("\n");
        sessionStorage.setItem(draftKey, box.value);
        files.value = [...attached, ...files.value];
        problem.value = `Not sent. ${(error as Error).message}`;
      }
    });
  }

  const typed = begun.value;
  const choices = typed === undefined ? [] : completions(typed, (name) => insert(`${name} `, typed.length));
  const { list, takes, aria } = useChoices(`mentions-${place.thread ?? 0}`, choices, typed ?? "");

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || event.altKey || takes(event, ["Enter", "Tab"])) return;
    if (event.key === "Escape" && list) begun.value = undefined;
    else if (event.key === "Enter" && !event.shiftKey && !isTouch) send();
    else if (event.key === "ArrowUp" && !field.current!.value) {
      [...field.current!.closest("section")!.querySelectorAll("article")].at(-1)?.focus();
    } else return;
    event.preventDefault();
  }

  return (
    <div class="composer">
      {list}
      <Problem text={problem.value} />
      <div class="composer-box">
        <textarea
          ref={field}
          rows={1}
          aria-label={label}
          placeholder={label}
          {...aria}
          onInput={changed}
          onClick={changed}
          onKeyUp={({ key }) => /^(ArrowLeft|ArrowRight|Home|End)$/.test(key) && changed()}
          onKeyDown={onKeyDown}
          onPaste={(event) => attach(event.clipboardData?.files, event)}
          onDrop={(event) => attach(event.dataTransfer?.files, event)}
        />
        <div class="composer-tools">
          <IconButton label="Attach files" icon={Paperclip} onClick={() => chooser.current!.click()} />
          <IconButton
            label="Mention someone"
            icon={AtSign}
            onClick={() => insert(/\S$/.test(field.current!.value) ? " @" : "@")}
          />
          {files.value.map((file) => (
            <span class="chip" key={file}>
              {file.name}
              <IconButton
                label={`Remove ${file.name}`}
                icon={X}
                onClick={() => {
                  files.value = files.value.filter((each) => each !== file);
                }}
              />
            </span>
          ))}
          <span class="hint">
            <kbd>Shift</kbd> <kbd>Enter</kbd> for a new line
          </span>
          <span class="send">
            <IconButton label="Send" icon={SendHorizontal} onClick={send} />
          </span>
        </div>
      </div>
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          attach(currentTarget.files);
          currentTarget.value = "";
        }}
      />
    </div>
  );
}
