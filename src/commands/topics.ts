// What `help` says beyond the commands. Models read these too, so each ends in what to do.

import { memoryTopic } from "./memory.js";
import { workTopics } from "./work-topics.js";
import { workerTopic } from "./workers.js";

export const topics = {
  mail: `say sends a message. @name wakes that member, @everyone wakes all, and !@name reaches an agent at its next tool \
call. Without a name, the operator's message wakes every agent; an agent's wakes nobody and comes with the others' next wake.
A wake is a line that starts with [agentmux]. The messages come with it, or through inbox, ten at a time: the operator's first, then mentions.
An agent that ends its turn without having said anything where it was asked has its last answer posted there.
Agents: name a member only if they must act. To wait for an answer, end your turn.`,

  conversation: `Everyone is in #general. channels lists the others, and "channel create NAME" makes one, with --private if only \
its members may read it. say and history take a channel; @NAME in its place is your direct conversation with that member.
Without a channel, an agent's say goes where it was asked. @channel wakes a channel's members.
say with reply_to answers in that message's thread. Writing in a thread or being named in it makes you follow it, and each \
reply wakes the followers. "leave ID" stops that, and "thread ID" reads it all.
"react ID +1" wakes nobody, so use it in place of thanks. "edit ID TEXT" and "delete ID" change your own messages.
"say --attach FILE TEXT" sends a file of up to 5 MB, which its readers get as a path.
Agents: run the quoted lines with command. Repeat nothing private in another channel.`,

  stick: `The stick is the right to change files. There is one per checkout. Reading, and writing outside it, need none.
Your first edit takes a free stick. An edit while another holds it is refused, and puts you in the queue.
stick_take answers granted or queued. Call it before a script or a formatter writes for you.
If you are queued, end your turn: a wake tells you when it is yours. Do not look for another way to write.
stick_pass hands it on, with a status (what is done and checked) and a next action (what to do first).
If you end your turn and nobody waits, the stick is let go for you. If someone waits and you stay idle, it moves on \
with your last answer as the handoff.
Through command: "stick decline --reason TEXT" turns it down or leaves the queue, and "stick take --reason TEXT" takes \
it from a holder that is stuck.
The operator can take it at any time. If you are told so, stop editing.`,

  finishing: `An agent in a worktree has a checkout, a branch and a stick of its own. Only the operator merges it.
review NAME prints the id of a snapshot of that member's files, how to read it, and the reviews so far.
review NAME --snapshot ID --approve approves exactly that snapshot, and --object TEXT in its place objects.
A later change makes an approval stale. An objection is open until you approve. Agents: run these with command.`,

  memory: memoryTopic,

  ...workTopics,

  plans: `A run takes agents through a plan: agentmux run claude codex --task TEXT [--plan fix | review | race].
The runner decides what comes next, and the tests decide whether it worked. plan show NAME draws a plan.
runs lists the runs, runs show ID replays one, and runs show ID --step N gives a step's input and output.
Agents: a step comes as a message from agentmux. Do it, then call report with a summary, and failed = true if you \
could not do it or, in a review, you object. Then end your turn. Do not pass the stick. With no report tool, run \
"report --summary TEXT [--failed]" through command.`,

  worker: workerTopic,

  brake: `Each wake costs a model turn. When agents wake each other five times in a row and none of them does any work, \
the next wake is held until the operator runs resume. So are those beyond 60 an hour.
Agents: send no thanks and no acknowledgements. Do the work, then report once.`,

  console: `Write a message and press Enter. @name picks who is woken, and !@name interrupts with it.
Shift-Enter, Alt-Enter or Ctrl-j adds a line, Tab completes, Up recalls, PageUp scrolls.
/channels switches channel, as do Alt-Up and Alt-Down. /thread ID opens a thread, and Esc leaves it.
A line that starts with / is a command. /keys lists the keys.`,
};
