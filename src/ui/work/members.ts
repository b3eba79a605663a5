// The members, one a row, and all that is known of the chosen one.
import { clamp } from "../../../panes/geometry.js";
import { widthOf } from "../../../panes/graphemes.js";
import { figuresText } from "../../commands/members.js";
import type { Room } from "../../room/rules.js";
import type { DeliveryFigures } from "../../room/work/types.js";
import { lineOf } from "../../shared/command-line.js";
import type { Overlay } from "../overlays/overlays.js";
import { nameOf, stepFor } from "../overlays/widgets.js";
import { bold, colours, dim, type Line, labelled, plain, spread } from "../spans.js";
import type { LiveView, WorkViews } from "./views.js";

type Listed = Awaited<ReturnType<Room["profiles"]>>[number] & { readonly deliveries: DeliveryFigures };

const stateCols = 10;
const tagsOf = ({ tags }: Listed): string => tags.map((tag) => `@${tag}`).join(" ");

export function membersView(views: WorkViews): LiveView {
  const { ui, room } = views;
  let members: Listed[] = [];
  let index = 0;

  async function load(): Promise<void> {
    const profiles = await room.profiles();
    const loaded = await Promise.all(
      profiles.map(async (each) => ({ ...each, deliveries: await room.deliveryFigures(each.id) })),
    );
    const kept = loaded.findIndex(({ id }) => id === members[index]?.id);
    [members, index] = [loaded, kept < 0 ? Math.min(index, loaded.length - 1) : kept];
  }

  function row(member: Listed, isChosen: boolean, width: number): Line {
    const { name, kind, presence, task, deliveries } = member;
    const nameCols = Math.max(...members.map((each) => widthOf(each.name))) + 2;
    const state = (kind === "agent" && ui.team.seats.find((seat) => seat.name === name)?.state) || presence;
    const mail =
      deliveries.failed > 0
        ? plain(` ${deliveries.failed} failed`, colours.red)
        : dim(deliveries.waiting > 0 ? ` ${deliveries.waiting} waiting` : "");
    const left = [
      plain(isChosen ? "› " : "  "),
      ...spread([ui.roster.named(name)], [], nameCols),
      plain(state.padEnd(stateCols), presence === "here" ? undefined : colours.yellow),
      plain(member.tags.length > 0 ? `${tagsOf(member)} ` : "", colours.cyan),
      task ? plain(task) : dim(member.description ?? ""),
    ];
    const line = [...spread(left, [], width - widthOf(mail.text)), mail];
    return isChosen ? line.map(({ text }) => ({ text, isInverse: true })) : line;
  }

  function details(member: Listed, width: number): Line[] {
    const fields = [
      ["About", member.description],
      ["Works on", member.task],
      ["Tags", tagsOf(member)],
      ["Mail", figuresText(member.deliveries)],
    ] as const;
    return [
      [dim("─".repeat(width))],
      [bold(member.name), dim(` ${member.kind === "operator" ? "human" : (member.provider ?? member.kind)}`)],
      ...fields.flatMap(([label, text]) => (text ? labelled(dim(label.padEnd(10)), [plain(text)], width) : [])),
    ];
  }

  function act(key: string, member: Listed): void {
    const { name } = member;
    const set = (...flags: string[]): string => lineOf(["member", "set", name, ...flags]);
    const retag = (text: string): string => {
      const wanted = text.toLowerCase().split(/[\s,@]+/);
      return set(`--tag=${text}`, `--untag=${member.tags.filter((tag) => !wanted.includes(tag)).join(",")}`);
    };
    if (key === "Enter") views.run(lineOf(["member", "show", name]));
    if (key === "e")
      views.prompt(`What is ${name} good for?`, (text) => set(`--description=${text}`), member.description ?? "");
    if (key === "t") views.prompt(`Tags of ${name}`, retag, tagsOf(member));
    if (key === "r")
      views.prompt(`New name for ${name}`, (text) => lineOf(["member", "rename", "--", name, text.trim()]));
    if (key === "x") {
      const question = {
        title: `Remove ${name}?`,
        text: "Its pane closes and its tasks go back on the board. Its messages stay.",
      };
      void ui.dialogs.ask(question).then((isYes) => isYes && views.run(lineOf(["member", "remove", name])));
    }
  }

  const scroll = (rows: number): void => {
    index = clamp(index + rows, 0, members.length - 1);
  };
  const overlay: Overlay = {
    title: "Members",
    hint: "Enter opens · e describe · t tags · r rename · x remove · q closes",
    isLasting: true,
    scroll: (rows) => scroll(Math.sign(rows)),
    view({ cols, rows }) {
      const below = details(members[index]!, cols);
      const listRows = Math.max(rows >> 1, rows - below.length);
      const first = Math.max(0, index - listRows + 1);
      const list = members.slice(first, first + listRows).map((member, at) => row(member, first + at === index, cols));
      return { lines: [...list, ...below] };
    },
    input(typing) {
      const key = nameOf(typing);
      if (key === "q") return ui.overlays.close();
      scroll(stepFor(key, 10));
      act(key, members[index]!);
    },
  };
  return { overlay, load };
}
