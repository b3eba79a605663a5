import { expect, test } from "vitest";
import { channelsMax } from "../../src/shared/limits.js";
import { testRoom, urgencies } from "./test-room.js";

/** `#ops` has ada, who made it, and bob. The operator is in it only if it is public. */
function withOps(options = {}) {
  const room = testRoom();
  room.as = (name, rule, input = {}) => room[rule]({ member: room.id[name], channel: "ops", ...input });
  room.as("ada", "createChannel", { invited: ["bob"], ...options });
  room.inOps = (from, text, more) => room.tell(from, text, { channel: "ops", ...more });
  room.texts = (name, query) =>
    room.history({ reader: room.id[name], limit: 50, ...query }).messages.map(({ text }) => text);
  room.summary = (name, channel = "ops") => room.channels(room.id[name]).find((each) => each.name === channel);
  return room;
}

test.each([
  ["operator", "plain", { ada: "wake", bob: "wake" }],
  ["ada", "plain", { operator: "quiet", bob: "quiet" }],
  ["ada", "@channel look", { operator: "wake", bob: "wake" }],
  ["ada", "@everyone look", { operator: "wake", bob: "wake", cy: "wake" }],
  ["ada", "@cy look", { cy: "wake" }],
  ["cy", "plain", { operator: "quiet", ada: "quiet", bob: "quiet" }],
])("in a public channel, %s's %j reaches %j", (from, text, expected) => {
  expect(urgencies(withOps().inOps(from, text))).toEqual(expected);
});

test("a channel has its own history, and is named with or without # in any letter case", () => {
  const room = withOps();
  room.tell("ada", "out here");
  expect(room.tell("ada", "in there", { channel: "#OPS" }).channel).toBe("ops");
  expect([room.texts("cy"), room.texts("cy", { channel: "ops" })]).toEqual([["out here"], ["in there"]]);
  expect(room.texts("cy", { query: "here" })).toEqual(["in there", "out here"]);
  expect(() => room.tell("ada", "x", { channel: "osp" })).toThrow('There is no channel "osp". Did you mean #ops?');
});

test("writing in a public channel joins it, leaving ends its mail, and muting keeps only what names you", () => {
  const room = withOps();
  room.inOps("cy", "hello");
  room.as("bob", "leaveChannel");
  room.as("cy", "muteChannel", { isMuted: true });
  const reached = (text) => Object.keys(urgencies(room.inOps("operator", text)));
  expect(["plain", "@channel go", "@cy go"].map(reached)).toEqual([["ada"], ["ada"], ["cy"]]);
  room.as("cy", "muteChannel", { isMuted: false });
  expect(reached("plain")).toEqual(["ada", "cy"]);
});

test("an archived channel can be read and not written to, until it is reopened", () => {
  const room = withOps();
  const { id } = room.inOps("bob", "kept");
  room.as("ada", "archiveChannel", { isArchived: true });
  for (const write of [
    () => room.inOps("bob", "more"),
    () => room.tell("bob", "more", { replyTo: id }),
    () => room.as("bob", "edit", { id, text: "other" }),
    () => room.as("bob", "react", { id, emoji: "+1" }),
  ])
    expect(write).toThrow("#ops is archived. Reopen it with: channel reopen ops");
  room.postAnswer({ author: room.id.ada, text: "late", to: [id] });
  expect(room.texts("cy", { channel: "ops" })).toEqual(["kept"]);
  room.as("operator", "archiveChannel", { isArchived: false });
  expect(room.inOps("bob", "more").channel).toBe("ops");
});

test("a renamed channel keeps its messages, and a deleted one's are gone and its name is free", () => {
  const room = withOps();
  const { id } = room.inOps("operator", "zebra");
  room.as("ada", "renameChannel", { name: "#Infra" });
  expect(room.messageWithId(id).channel).toBe("infra");
  room.eraseChannel({ member: room.id.ada, id: room.as("ada", "channelToDelete", { channel: "infra" }).id, after: 0 });
  expect(room.eventsAfter({ reader: room.id.cy, after: 0 }).events.at(-1)).toMatchObject({
    type: "channel-deleted",
    member: "ada",
    name: "infra",
  });
  expect([room.read("bob"), room.texts("operator", { query: "zebra" })]).toEqual([[], []]);
  expect(JSON.stringify(room.store.all("SELECT * FROM messages"))).not.toContain("zebra");
  room.as("cy", "createChannel", { channel: "infra" });
  expect(room.texts("cy", { channel: "infra" })).toEqual([]);
});

test.each([
  ["bob", "channelToDelete", {}, "only by its maker or the operator"],
  ["bob", "renameChannel", { name: "x" }, "only by its maker or the operator"],
  ["bob", "leaveChannel", { name: "ada" }, "only by its maker or the operator"],
  ["cy", "leaveChannel", {}, "cy is not in #ops"],
  ["ada", "leaveChannel", { channel: "general" }, "#general is for everyone"],
  ["operator", "channelToDelete", { channel: "general" }, "#general is for everyone"],
  ["ada", "leaveChannel", { channel: "@bob" }, "You can mute it"],
  ["ada", "invite", { channel: "@bob", names: ["cy"] }, "Use a private channel"],
  ["ada", "createChannel", { channel: "OPS" }, "The name #ops is taken"],
  ["ada", "createChannel", { channel: "a b" }, "cannot be a name"],
  ["ada", "createChannel", { channel: "12" }, "a message's id"],
  ["ada", "createChannel", { channel: "new", invited: ["bib"] }, "Did you mean bob?"],
  ["ada", "setTopic", { topic: "x".repeat(251) }, "the limit is 250"],
])("%s's %s %j is refused and changes nothing", (name, rule, input, cause) => {
  const room = withOps();
  const before = room.channels(room.id.operator);
  expect(() => room.as(name, rule, input)).toThrow(cause);
  expect(room.channels(room.id.operator)).toEqual(before);
});

test("the number of channels has a limit", () => {
  const room = withOps();
  for (let count = 2; count < channelsMax; count++) room.as("ada", "createChannel", { channel: `c${count}` });
  expect(() => room.as("ada", "createChannel", { channel: "more" })).toThrow("which is the limit");
});

test("to an outsider, a private channel and its messages are like ones that do not exist", () => {
  const room = withOps({ isPrivate: true, topic: "zebra" });
  const message = room.inOps("ada", "@everyone zebra, says @cy");
  const { id } = message;
  expect(urgencies(message)).toEqual({ bob: "wake" });
  for (const attempt of [
    () => room.inOps("cy", "hi"),
    () => room.texts("cy", { channel: "ops" }),
    () => room.as("cy", "joinChannel"),
    () => room.as("cy", "invite", { names: ["cy"] }),
    () => room.as("cy", "channelToDelete"),
  ])
    expect(attempt).toThrow(/^There is no channel "ops". Choose from #general.$/);
  const rules = [
    "trace",
    "ack",
    "react",
    "edit",
    "deleteMessage",
    "setFollowing",
    "deliveries",
    "retryDelivery",
    "locate",
  ];
  for (const attempt of [
    () => room.tell("cy", "hi", { replyTo: id }),
    () => room.texts("cy", { thread: id }),
    ...rules.map((rule) => () => room.as("cy", rule, { id, emoji: "x", text: "x", limit: 5 })),
  ])
    expect(attempt).toThrow(`There is no message ${id}.`);

  room.tell("ada", "@cy @operator in the open");
  room.as("bob", "ack", { id, outcome: "zebra done" });
  for (const name of ["cy", "operator"]) {
    const member = room.id[name];
    const seen = [room.texts(name, { query: "zebra" }), room.channels(member), room.deliveries({ member, limit: 9 })];
    expect(JSON.stringify([seen, room.read(name), room.timeline({ limit: 99 })])).not.toContain("zebra");
  }
  expect(room.summary("cy")).toBeUndefined();
  expect(room.texts("bob", { query: "zebra" })).toHaveLength(1);
});

test("a private message that opens with an outsider's name is refused, and a reply cannot be sent elsewhere", () => {
  const room = withOps({ isPrivate: true });
  expect(() => room.inOps("ada", "@cy look")).toThrow("@cy cannot read #ops. Run: channel invite ops cy");
  const { id } = room.inOps("ada", "question");
  expect(() => room.tell("bob", "answer", { replyTo: id, channel: "general" })).toThrow("is in #ops");
  expect(room.tell("bob", "answer", { replyTo: id })).toMatchObject({ channel: "ops", isPrivate: true });
});

test("one who is taken out of a private channel gets none of its waiting mail, nor later replies", () => {
  const room = withOps({ isPrivate: true });
  const { id } = room.inOps("ada", "@bob zebra");
  room.as("ada", "leaveChannel", { name: "bob" });
  room.tell("ada", "more", { replyTo: id });
  expect(() => room.as("ada", "retryDelivery", { id })).toThrow("no wake to try again");
  expect(room.read("bob")).toEqual([]);
});

test("the operator reads a private channel only after joining it, which its members are told", () => {
  const room = withOps({ isPrivate: true });
  room.inOps("ada", "zebra");
  room.read("bob");
  expect(room.summary("operator")).toMatchObject({ kind: "private", isJoined: false, unread: 0 });
  expect(() => room.texts("operator", { channel: "ops" })).toThrow("To read it, run: channel join ops");
  room.as("operator", "joinChannel");
  expect(room.texts("operator", { channel: "ops" })).toContain("zebra");
  expect([room.read("bob"), room.read("cy")]).toMatchObject([
    [{ text: expect.stringContaining("operator has joined") }],
    [],
  ]);
});

test("a direct message wakes the other, is one conversation from both ends, and outlasts a rename", () => {
  const room = withOps();
  const first = room.tell("ada", "psst, about @cy", { channel: "@Bob" });
  expect([first.channel, urgencies(first)]).toEqual(["@ada+bob", { bob: "wake" }]);
  room.rename({ member: room.id.ada, name: "ann" });
  room.tell("bob", "yes?", { channel: "@ann" });
  expect(room.texts("ada", { channel: "@bob" })).toEqual(["yes?", "psst, about @cy"]);
  expect(() => room.texts("cy", { channel: "@ann+bob" })).toThrow("There is no channel");
  expect(() => room.tell("bob", "hm", { channel: "@bob" })).toThrow("needs someone else");
  expect(() => room.tell("bob", "hm", { channel: "@cyy" })).toThrow("Did you mean cy?");

  room.as("operator", "joinChannel", { channel: "@ann+bob" });
  expect(urgencies(room.tell("bob", "on", { channel: "@ann" }))).toMatchObject({ ann: "wake" });
});

test("unread messages and mentions are counted by channel, up to a limit, until they are read", () => {
  const room = withOps();
  room.inOps("ada", "@bob one");
  room.inOps("ada", "@operator two");
  room.inOps("operator", "mine");
  for (let count = 0; count < 150; count++) room.tell("ada", "chatter");
  expect(room.summary("operator")).toMatchObject({ unread: 2, mentions: 1 });
  expect(room.summary("bob")).toMatchObject({ unread: 2, mentions: 1 });
  room.markRead({ member: room.id.operator, channel: room.summary("operator").id });
  expect(room.channels(room.id.operator)).toMatchObject([{ unread: 100 }, { unread: 0, mentions: 0 }]);
  room.read("bob");
  expect(room.summary("bob")).toMatchObject({ unread: 0, mentions: 0 });
});

test("each repository gets a channel once the room spans two, and a worktree is part of its repository", () => {
  const room = testRoom(["ada"]);
  const listed = () => room.channels(room.id.operator).map(({ name, members }) => `${name}: ${members}`);
  room.addWorktree({ name: "fix", path: "/trees/fix", origin: "/repo" });
  room.enter("bob", "agent", "/trees/fix");
  room.enter("visitor", "outside", "/tmp");
  expect(listed()).toHaveLength(1);
  room.enter("cy", "agent", "/other/repo");
  room.enter("di", "agent", "/other/repo");
  expect(listed().slice(1)).toEqual(["repo: operator,ada,bob", "repo-2: operator,cy,di"]);
});

test("whoever takes the name of a removed member is someone else, with none of its conversations or messages", () => {
  const room = withOps({ isPrivate: true });
  const removed = room.id.bob;
  room.inOps("ada", "@bob zebra");
  const direct = room.tell("ada", "zebra", { channel: "@bob" }).id;
  const own = room.tell("bob", "in the open").id;
  room.removeMember(removed);
  expect(room.receipt(direct, "bob")).toMatchObject({ state: "failed", reason: "cancelled: the member was removed" });
  for (const from of ["ada", "cy"]) expect(() => room.tell(from, "hello?", { channel: "@bob" })).toThrow("was removed");

  expect(room.enter("bob")).not.toBe(removed);
  expect([room.summary("bob"), room.read("bob"), room.texts("bob", { query: "zebra" })]).toEqual([undefined, [], []]);
  expect(() => room.as("bob", "deleteMessage", { id: own })).toThrow("is bob~1's");
  room.tell("ada", "welcome", { channel: "@bob" });
  expect(["@bob", "@bob~1"].map((channel) => room.texts("ada", { channel }))).toEqual([["welcome"], ["zebra"]]);

  room.removeMember(room.id.bob);
  room.rename({ member: room.id.cy, name: "bob" });
  expect(room.texts("ada", { channel: "@bob~2" })).toEqual(["welcome"]);
});

test("an edit does not reach a member who has left the private channel since", () => {
  const room = withOps({ isPrivate: true });
  const { id } = room.inOps("ada", "@bob soon");
  room.read("bob");
  room.as("ada", "leaveChannel", { name: "bob" });
  room.as("ada", "edit", { id, text: "zebra" });
  expect(room.read("bob")).toEqual([]);
});

test("managing a private channel from outside does not tell the operator its topic", () => {
  const room = withOps({ isPrivate: true, topic: "zebra" });
  const answers = [
    room.summary("operator"),
    room.as("operator", "leaveChannel", { name: "bob" }),
    room.as("operator", "archiveChannel", { isArchived: true }),
    room.as("operator", "channelToDelete"),
    room.as("operator", "renameChannel", { name: "infra" }),
  ];
  expect(JSON.stringify(answers)).not.toContain("zebra");
  expect(room.summary("ada", "infra").topic).toBe("zebra");
});

test("a room that can only be read refuses a direct conversation that has not begun", () => {
  const room = withOps();
  room.store.setReadOnly(true);
  expect(() => room.texts("ada", { channel: "@cy" })).toThrow('There is no channel "@cy"');
});
