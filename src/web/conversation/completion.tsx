// Completing the @name that the caret stands at.
import { AtSign } from "lucide-preact";
import { everyone, wholeChannel } from "../../shared/names.js";
import { Avatar, standingOf } from "../parts/avatar.js";
import { type Choice, matching } from "../parts/picker.js";
import { memberNamed, mentionable } from "../state/room.js";
import { me } from "../state/session.js";

const choicesMax = 8;
const groups: Record<string, string> = { [everyone]: "the whole room", [wholeChannel]: "all in this channel" };

/** What is typed of a mention just before the caret, without its `@`. */
export function mentionBegun({ value, selectionStart }: HTMLTextAreaElement): string | undefined {
  return /(?:^|[\s(,])!?@([\p{L}\p{N}_-]*)$/u.exec(value.slice(0, selectionStart))?.[1];
}

export function completions(begun: string, complete: (name: string) => void): Choice[] {
  const choices = mentionable.value
    .filter((name) => name !== me.value.name)
    .map((name): Choice => {
      const member = memberNamed(name);
      return {
        label: name,
        mark: member ? <Avatar name={name} hasDot /> : <AtSign />,
        aside: <span class="muted">{member ? standingOf(member)[0] : (groups[name] ?? "all with this tag")}</span>,
        choose: () => complete(name),
      };
    });
  return matching(choices, begun).slice(0, choicesMax);
}
