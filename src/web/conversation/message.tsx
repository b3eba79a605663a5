import { CornerUpLeft, Link, MessageSquareText, Pencil, SmilePlus, Trash2 } from "lucide-preact";
import { mentionsIn } from "../../shared/mentions.js";
import { oneLine } from "../../shared/text.js";
import { AuthorTag, Avatar } from "../parts/avatar.js";
import { IconButton } from "../parts/controls.js";
import { askForm } from "../parts/form.js";
import { withoutMarks } from "../parts/markdown.js";
import { Time } from "../parts/time.js";
import { call } from "../state/api.js";
import { keyOf } from "../state/room.js";
import { go, href } from "../state/route.js";
import { may, me } from "../state/session.js";
import { copy } from "../state/toasts.js";
import type { Message } from "../state/types.js";
import { Attachments } from "./attachments.js";
import { Body } from "./body.js";
import { pickReaction, Reactions } from "./reactions.js";
import { Receipts } from "./receipts.js";

const threadOf = ({ id, channel, thread }: Message): string =>
  href("channel", keyOf(channel), { thread: thread ?? id });

function Actions({ message, isInThread }: { message: Message; isInThread: boolean }) {
  const { id, from, kind, text, channel } = message;
  const isMine = from === me.value.name && kind === "text";
  const edit = () =>
    askForm(
      "Edit the message",
      { verb: "Save", fields: [{ name: "text", label: "Text", kind: "lines", value: text, isRequired: true }] },
      (values) => call("edit", { id, ...values }),
    );
  const remove = () =>
    askForm("Delete the message?", { verb: "Delete", isDangerous: true, note: oneLine(text) }, () =>
      call("delete", { id }),
    );
  const copyLink = () => copy(`${location.origin}/${href("channel", keyOf(channel), { at: id })}`);
  return (
    <div class="actions">
      {may("react") && <IconButton label="React" shortcut="r" icon={SmilePlus} onClick={() => pickReaction(id)} />}
      {!isInThread && (
        <IconButton
          label="Open the thread"
          shortcut="t"
          icon={MessageSquareText}
          onClick={() => go(threadOf(message))}
        />
      )}
      <IconButton label="Copy a link" shortcut="l" icon={Link} onClick={copyLink} />
      {isMine && may("edit") && <IconButton label="Edit" shortcut="e" icon={Pencil} onClick={edit} />}
      {isMine && may("delete") && <IconButton label="Delete" shortcut="Delete" icon={Trash2} onClick={remove} />}
    </div>
  );
}

interface Props {
  readonly message: Message;
  /** The message that it answers, if that is on the page. */
  readonly answered: Message | undefined;
  /** It goes on from the one before, under the same heading. */
  readonly isSequel: boolean;
  readonly isInThread: boolean;
  readonly isMarked: boolean;
}

export function MessageRow({ message, answered, isSequel, isInThread, isMarked }: Props) {
  const { id, from, at, text, thread, replies, editedAt, deleted } = message;
  const isForMe = from !== me.value.name && mentionsIn(text, [me.value.name]).length > 0;
  const classes = ["message", isSequel && "sequel", isForMe && "for-me", isMarked && "marked"];
  return (
    <article class={classes.filter(Boolean).join(" ")} tabIndex={-1} data-id={id} aria-label={`${from}, message ${id}`}>
      {thread && !isInThread && !isSequel && (
        <a class="answers" href={threadOf(message)}>
          <CornerUpLeft />
          {answered && <b>{answered.from}</b>}
          <span>{answered?.text ? oneLine(withoutMarks(answered.text), 140) : "In a thread"}</span>
        </a>
      )}
      <div class="gutter">{isSequel ? <Time at={at} /> : <Avatar name={from} />}</div>
      <div class="content">
        {!isSequel && (
          <header>
            <b>{from}</b>
            <AuthorTag name={from} />
            <Time at={at} hasDay={isInThread} />
          </header>
        )}
        <Body message={message} />
        {editedAt && !deleted && <span class="edited">edited</span>}
        <Attachments message={message} />
        <Reactions message={message} />
        {replies > 0 && !isInThread && (
          <a class="replies" href={threadOf(message)}>
            <MessageSquareText /> {replies} {replies === 1 ? "reply" : "replies"}
          </a>
        )}
        {!deleted && <Receipts message={message} />}
      </div>
      {!deleted && <Actions message={message} isInThread={isInThread} />}
    </article>
  );
}
