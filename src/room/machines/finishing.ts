// Reviews, merges and undoing on a joined machine, where its person does what the operator does on the room's own.
import { memberNamed } from "../members/members.js";
import { beginUndo, endUndo, type Undo } from "../stick/undoing.js";
import { closeReviews, type Reviewing, review, reviews } from "../worktrees/reviews.js";
import { beginMerge, checkMayMerge, endMerge, forgetWorktree } from "../worktrees/worktrees.js";
import type { Machine } from "./machine.js";

export const finishing = {
  memberNamed: ({ store }: Machine, name: string) => memberNamed(store, name),
  review: (machine: Machine, { member, checkout, ...verdict }: Reviewing) =>
    review(machine.store, { ...verdict, member: machine.author(member), checkout: machine.path(checkout) }),
  reviews: (machine: Machine, checkout: string) => reviews(machine.store, machine.path(checkout)),
  closeReviews: (machine: Machine, checkout: string) => closeReviews(machine.store, machine.path(checkout)),
  forgetWorktree: (machine: Machine, path: string) => forgetWorktree(machine.store, machine.path(path)),
  checkMayMerge: (machine: Machine, origin: string) =>
    checkMayMerge(machine.store, machine.path(origin), machine.person),
  beginMerge: (machine: Machine, origin: string) => beginMerge(machine.store, machine.path(origin), machine.person),
  endMerge: (machine: Machine, { origin, turn }: { origin: string; turn: number | null }) =>
    endMerge(machine.store, { origin: machine.path(origin), turn: turn && machine.turn(turn) }),
  beginUndo: (machine: Machine, { checkout, undone }: { checkout: string; undone: number }) =>
    beginUndo(machine.store, { checkout: machine.path(checkout), undone: machine.turn(undone) }, machine.person),
  endUndo(machine: Machine, { lender, ...undo }: Undo & { paths: string[] }) {
    const own = {
      turn: machine.turn(undo.turn),
      undone: machine.turn(undo.undone),
      checkout: machine.checkout(undo.checkout),
    };
    // The operator, who may have held this stick, takes it back when they like.
    const isOwn = lender && machine.memberIds.includes(lender.member);
    endUndo(machine.store, { ...undo, ...own, lender: isOwn ? lender : null }, machine.person);
  },
};
