// A room's records as one document. What members wrote is quoted, so it cannot pass for the document's own structure.
import { marked } from "marked";
import { channelLabel } from "../shared/names.js";
import { counted, oneLine, plainText } from "../shared/text.js";
import { reactionText, receiptText, sizeText } from "../shared/texts/message-text.js";
import { stateWords, taskBrief, taskRef, taskRefs } from "../shared/texts/task-text.js";
import type { ExportRecord } from "./records.js";

const sections: Partial<Record<ExportRecord["type"], string>> = {
  member: "Members",
  task: "Tasks",
  note: "Notes",
  reminder: "Reminders",
  turn: "Turns",
  run: "Runs",
};

const quoted = (text: string): string => text.replace(/^/gm, "> ").replace(/^> $/gm, ">");

function hasHtml(markdown: string): boolean {
  let isFound = false;
  marked.walkTokens(marked.lexer(markdown), ({ type }) => {
    isFound ||= type === "html";
  });
  return isFound;
}

/** Markdown stays Markdown. Text with a tag is set as code, or `List<T>` would vanish and `<script>` would run. */
function quote(raw: string): string {
  const text = plainText(raw).trimEnd();
  if (!text.includes("<") || !hasHtml(quoted(text))) return quoted(text);
  const fence = (text.match(/`+/g) ?? []).reduce((longest, run) => (run.length > longest.length ? run : longest), "``");
  return quoted(`${fence}\`text\n${text}\n${fence}\``);
}

const inline = (text: string): string => oneLine(text, Infinity).replace(/[\\`*_[\]<]/g, "\\$&");
const time = (iso: string): string => iso.slice(0, 16).replace("T", " ");
const facts = (...parts: unknown[]): string => parts.filter(Boolean).join(" · ");
const list = (items: readonly string[]): string => items.map((item) => `- ${inline(item)}`).join("\n");

function blocksOf(record: ExportRecord): (string | false | null)[] {
  switch (record.type) {
    case "room": {
      const { name, exportedAt, version, privateChannelsLeftOut: left } = record;
      const leftOut = left > 0 ? ` It leaves out ${counted(left, "private conversation")}.` : "";
      return [
        `# Room ${inline(name)}`,
        `Exported ${time(exportedAt)} by agentmux ${version}. Times are UTC.${leftOut}`,
      ];
    }
    case "member":
      return [list([`${record.name} (${record.provider ?? record.kind})`])];
    case "channel": {
      const { name, kind, topic, isArchived } = record;
      return [
        `## ${inline(channelLabel(name))}`,
        facts(kind !== "public" && kind, isArchived && "archived", inline(topic)),
      ];
    }
    case "message": {
      const { id, from, at, handoff, replyTo, editedAt, deleted, attachments = [], reactions = [] } = record;
      const passes = handoff && `hands the stick to ${inline(handoff.to ?? "nobody")}`;
      return [
        facts(`**${inline(from)}**`, time(at), `#${id}`, passes, replyTo && `re #${replyTo}`, editedAt && "edited"),
        deleted ? `*Deleted by ${inline(deleted.by)}.*` : quote(record.text),
        list([
          ...attachments.map((file) => `Attached: ${file.name} (${sizeText(file)}), ${file.path}`),
          ...reactions.map(reactionText),
          ...record.receipts.filter(({ outcome }) => outcome).map(receiptText),
        ]),
      ];
    }
    case "task": {
      const { id, title, owner, board, needs, thread, result } = record;
      const brief = [...taskBrief(record), ...(result ? [`\nResult: ${result}`] : [])].join("\n");
      const links = [needs.length > 0 && `needs ${taskRefs(needs)}`, thread && `thread #${thread}`];
      return [
        `### ${taskRef(id)} ${inline(title)}`,
        inline(facts(stateWords(record), owner ? `owner ${owner}` : "no owner", `board ${board}`, ...links)),
        brief && quote(brief),
      ];
    }
    case "note":
      return [
        `### ${inline(record.key)}`,
        facts(inline(record.from), time(record.at), record.isPinned && "pinned"),
        quote(record.text),
      ];
    case "reminder":
      return [facts(`For ${inline(record.to)}`, `due ${time(record.dueAt)}`), quote(record.text)];
    case "run":
      return [facts(`**Run ${record.id}**`, inline(record.plan), record.state), quote(record.task)];
    case "turn": {
      const { turn, holder, checkout, startedAt, undoes, files } = record;
      return [
        facts(
          `**Turn ${turn}**`,
          inline(holder ?? "no holder"),
          time(startedAt),
          inline(checkout),
          undoes && `undoes ${undoes}`,
        ),
        list(files.map(({ change, path }) => `${change} ${path}`)),
      ];
    }
  }
}

export function* markdownOf(records: Iterable<ExportRecord>): Generator<string> {
  let last: ExportRecord["type"] | undefined;
  for (const record of records) {
    const section = record.type !== last && sections[record.type];
    const gap = last === undefined || (last === "member" && record.type === last) ? "" : "\n";
    yield `${gap}${[section && `## ${section}`, ...blocksOf(record)].filter(Boolean).join("\n\n")}\n`;
    last = record.type;
  }
}
