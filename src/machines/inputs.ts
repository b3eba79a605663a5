// The shape of each call that a joined machine may make. room/machines/allowed.ts then checks whose it is.
import { posix } from "node:path";
import * as z from "zod";
import type { AllowedName } from "../room/machines/allowed.js";
import type { Room, RuleName } from "../room/rules.js";
import {
  artifactsMax,
  attachmentBytesMax,
  attachmentsMax,
  handoffTextMax,
  inboxCharsMax,
  messageBytesMax,
  namedFilesMax,
  offersMax,
  panesMax,
} from "../shared/limits.js";
import { oneLine } from "../shared/text.js";

const pathCharsMax = 4096;
const lineCharsMax = 1000;
const listMax = 1000;

const object = z.strictObject;
export const id = z.int().min(1);
export const count = z.int().min(0);
const nothing = z.undefined();
const name = z.string().max(100);
const line = z.string().transform((text) => oneLine(text, lineCharsMax));
const note = z.string().max(handoffTextMax);
const file = z.string().max(pathCharsMax);
export const path = file.refine((text) => posix.resolve("/", text) === text, "must be a whole, plain path");
export const tree = z
  .string()
  .regex(/^[\da-f]{40,64}$/)
  .nullable();

const provider = z.string().regex(/^[\p{L}\p{N}_-]{1,64}$/u);

const fileChange = object({
  path: file,
  change: z.enum(["added", "modified", "deleted", "renamed"]),
  from: file.optional(),
  isOutside: z.boolean().optional(),
  wasLeftOut: z.boolean().optional(),
});
const changed = object({ turn: id, files: z.array(fileChange).max(namedFilesMax), count }).optional();
const recorded = { checkout: path, tree, files: z.array(fileChange) };
const during = z.array(line).max(panesMax);
const place = object({ member: id, channel: id, thread: id.optional() });
const withReason = object({ member: id, reason: line });

export const inputs = {
  join: object({
    name,
    kind: z.enum(["agent", "command"]),
    provider: provider.nullable(),
    checkout: path,
  }),
  exit: object({ member: id, code: z.int() }),
  leave: id,
  vacate: nothing,
  members: nothing,
  capabilities: nothing,

  outlook: object({ member: id, settings: object({ chainMax: count, wakesPerHourMax: count }) }),
  hold: withReason,
  fail: withReason,
  retry: id,
  countWake: id,
  wakeCalledOff: id,
  confirm: id,
  offerAgain: id,
  recap: id,
  pause: id.optional(),
  resume: id.optional(),
  wakesSince: count,
  progress: object({ member: id, since: count }),
  handOver: object({
    member: id,
    charsMax: z.int().max(inboxCharsMax),
    atLeastOne: z.boolean().optional(),
    onlySteering: z.boolean().optional(),
  }),
  takeBack: withReason.extend({ messages: z.array(id).max(listMax) }),
  remind: object({ member: id, text: line }),
  setCause: object({ member: id, message: z.null() }),

  say: object({
    author: id,
    text: z.string(),
    to: z.array(name).max(listMax).optional(),
    quiet: z.boolean().optional(),
    channel: name.optional(),
    usualChannel: id.optional(),
    replyTo: id.optional(),
    files: z
      .array(object({ name: file, base64: z.string().max(Math.ceil(attachmentBytesMax / 3) * 4) }))
      .max(attachmentsMax),
  }),
  postAnswer: object({ author: id, text: z.string(), to: z.array(id).max(listMax), privateChannel: id.optional() }),
  timeline: object({
    channel: id.optional(),
    thread: id.optional(),
    after: count.optional(),
    before: count.optional(),
    limit: id.max(listMax),
    isFromStart: z.boolean().optional(),
  }),
  search: object({
    reader: id,
    query: z.string().max(lineCharsMax),
    limit: id.max(listMax),
    from: name.optional(),
    channel: name.optional(),
    kind: name.optional(),
    cursor: name.optional(),
    thread: id.optional(),
    since: z.number().optional(),
    until: z.number().optional(),
    attachments: z.boolean().optional(),
  }),
  boards: nothing,
  boardOverview: object({ board: name.optional(), closedMax: count.max(listMax) }),
  attachment: object({ message: id, place: count }),
  findChannel: object({ member: id, channel: name }),
  messageWithId: id,
  channels: id,
  locate: object({ member: id, id }),
  reach: place,
  markRead: place,

  sticks: nothing,
  holdings: nothing,
  take: id,
  lapse: id,
  rest: id,
  pass: object({
    member: id,
    path,
    to: name.optional(),
    status: note,
    next_action: note,
    changed,
    artifacts: z.array(z.string().max(lineCharsMax)).max(artifactsMax),
  }),
  decline: object({ member: id, reason: note, path }),
  claim: object({ member: id, paths: z.array(file), queues: z.boolean() }),
  passForIdle: object({ turn: id, lastAnswer: z.string(), changed }),
  setStalled: object({ member: id, isStalled: z.boolean() }),
  tellDirtyFiles: object({ turn: id, files: z.array(file).nullable() }),

  unfinishedTurns: nothing,
  checkoutsWithAgents: nothing,
  forgetOldSnapshots: nothing,
  checkoutPath: id,
  baseline: path,
  turns: id,
  turnNumbered: id,
  inTurnOrder: z.tuple([id, id]),
  warn: line,
  setBaseline: object({ checkout: path, tree }),
  recordOpening: object({ turn: id, tree }),
  recordClosing: object({ turn: id, ...recorded }),
  recordStray: object({ ...recorded, during }),
  flag: object({ turn: id, holder: id.nullable(), paths: z.array(file), during }),

  memberNamed: name,
  reviews: path,
  closeReviews: path,
  forgetWorktree: path,
  checkMayMerge: path,
  beginMerge: path,
  review: object({
    member: id,
    checkout: path,
    snapshot: tree.unwrap(),
    commit: tree,
    objection: z.string().nullable(),
    subject: line,
    authors: z.array(name).max(panesMax),
  }),
  endMerge: object({ origin: path, turn: id.nullable() }),
  beginUndo: object({ checkout: path, undone: id }),
  endUndo: object({
    turn: id,
    undone: id,
    checkout: id,
    paths: z.array(file),
    lender: object({ member: id, knew: z.boolean() }).nullable(),
  }),

  setOffers: z
    .array(object({ repository: path, providers: z.record(provider, z.array(line).max(listMax)), atOnce: id }))
    .max(offersMax),
  openOrders: nothing,
  refuseOrder: object({ id, reason: line }),
  workersFor: id,
  fillOrder: object({ id, tree: object({ name, path, branch: line, base: tree.unwrap() }) }),
  reportAsWorker: object({ member: id, summary: z.string().max(messageBytesMax), failed: z.boolean() }),
  workerNamed: object({ reader: id, name }),
  stopWorker: object({ actor: id, name }),
} satisfies Record<AllowedName, z.ZodType>;

export const isAllowed = (name: string): name is AllowedName => Object.hasOwn(inputs, name);

type FieldsOf<Input> = Input extends readonly unknown[] ? never : Input extends object ? keyof Input : never;
type Unlisted = {
  [Name in AllowedName & RuleName]: Exclude<
    FieldsOf<Parameters<Room[Name]>[0]>,
    FieldsOf<z.input<(typeof inputs)[Name]>>
  >;
}[AllowedName & RuleName];
/**
 * This fails to compile when a rule gains a field that its shape above lacks, since a joined machine's call would then be
 * refused. Only the room sets `isAutomatic`.
 */
({}) satisfies Record<Exclude<Unlisted, "isAutomatic">, never>;
