// What a joined machine's server does at news from the room or of the link.
import type { Server } from "../server/server.js";
import type { Link } from "./link.js";

export function follow(server: Server, link: Link): void {
  const { ui, team } = server;
  link.on("changed", () => {
    const { outage } = link;
    ui.alarm = outage && (outage.isFinal ? "cut off from the room" : "link down");
    ui.tell(outage?.message ?? "The link to the room is back.", outage !== undefined);
  });
  team.site.room.listen((events) => {
    // As on the room's own machine, the pane of a member that is removed or stopped closes.
    const left = events.flatMap(({ type, member }) => (type === "left" ? [member] : []));
    for (const seat of team.seats) {
      const member = seat.agent?.member ?? seat.member;
      if (member && left.includes(member.id) && !link.isLeaving) team.remove(seat).catch(console.error);
    }
    if (events.some(({ type }) => type === "order"))
      server
        .workers()
        .then(({ fillOrders }) => fillOrders(server))
        .catch(console.error);
  });
}
