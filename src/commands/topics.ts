// What `help` says beyond the commands. Models read these too, so each ends in what to do.
// A topic that is named for the first word of some commands has them listed below it.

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
Agents: repeat nothing private in another channel.`,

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
A later change makes an approval stale. An objection is open until you approve.`,

  memory: `search WORDS finds messages that hold all the words, newest first, with the matches in «». \
Case and accents do not matter, a word of four letters or more also finds longer ones that start with it, and "double \
quotes" make a phrase. Narrow it with --from, --channel, --since, --until, --kind and --attachments. history --query \
finds a piece of text anywhere, and gives whole messages.
note set KEY TEXT keeps a finding or a decision. With --pin, each agent that joins or loses its context gets it, with its \
tasks and the last handoff. notes lists them, note show KEY reads one, and recap repeats what a new agent gets.
replay tells who did what, and because of which message. events gives the same as JSON Lines.
Agents: search before you ask, and note what the next agent would have to find out again.`,

  task: `A task has an id such as T3, an owner, a state, criteria, dependencies, a thread and a result. tasks lists the open ones.
Its way is todo, doing, review if wanted, and done. "task claim" takes the next that can start, and only one claimer gets it.
  task add Fix the login --owner codex --criteria "npm test passes" --needs T1
  task done T3 --result "Fixed in auth.ts. npm test passes."
The owner is woken when a task is assigned or unblocked, and the creator when it is done. Nobody needs to poll.
A proposal waits for votes. The operator accepts it, or its proposer once more of the others are for it than against.
Agents: claim before you start, meet every criterion, then give the result. Release a task that you cannot finish.`,

  reminder: `remind sends you, or another member, a message later. It wakes like a mention. reminders lists them.
  remind in 20m check whether CI has passed
  remind @codex at 17:00 sum up the day
  remind every weekday at 9:30 read the new issues
  remind cron 0 */4 * * * look at the error log
A reminder outlasts a restart, and one that was missed fires once. An agent's recurring one that leads to no work is held by the brake.
Agents: to wait for something slow, set a reminder and end your turn. Cancel a recurring one when its job is done.`,

  capability: `A capability is a tool that one member offers the others. capabilities lists them, and each is also the MCP tool call_NAME.
  capability add lint Lints one file --schema '{"properties":{"path":{"type":"string"}},"required":["path"]}'
  call lint '{"path":"src/a.ts"}'
The input is checked against the schema, and the owner is woken with it. The caller gets the answer, a time-out, or word of the \
owner's exit. If that takes longer than the caller waits, it comes as a message.
Agents: answer a call with: capability answer C4 'RESULT'. If a call of yours is still pending, end your turn.`,

  member: `who lists the members with their state, task, tags and description. @TAG in a message reaches all who have that tag.
  member set --description "Knows the database" --tag backend
A member's task is the one that it claimed last, unless it sets another with --task. An outside member that falls silent is \
offline until its next request, and its mail waits.`,

  plans: `The operator starts a run, which takes agents through a plan: agentmux run claude codex --task TEXT [--plan fix | review | race].
The runner decides what comes next, and the tests decide whether it worked. plan show NAME draws a plan.
runs lists the runs, runs show ID replays one, and runs show ID --step N gives a step's input and output.
Agents: a step comes as a message from agentmux. Do it, then call report with a summary, and failed = true if you \
could not do it or, in a review, you object. Then end your turn. Do not pass the stick. With no report tool, run \
"report --summary TEXT [--failed]" through command.`,

  worker: `A coordinator is an agent that the operator has let start workers, as with: agentmux grant claude codex --at-once 2
A worker is a new agent with one assignment and a worktree of its own. It knows nothing of your conversation, so say all it needs.
  worker start codex 'Add a --json flag to src/cli.ts' --criteria 'npm test passes' --criteria 'README names it'
It starts from your last commit, or from --base. Commit first what it must see. grants says what you may start.
Coordinators: start the workers, then end your turn. You are woken when one is done, is blocked, falls silent or dies. \
"dm NAME TEXT" answers it or asks for changes, "review NAME" shows its work, and "worker stop NAME" frees its place. \
Its worktree is kept until the operator merges or discards it, so tell them with say what is ready.
Workers: "worker show" prints your assignment. End with report, with failed = true if you are blocked. You cannot start workers.`,

  brake: `Each wake costs a model turn. When agents wake each other five times in a row and none of them does any work, \
the next wake is held until the operator runs resume. So are those beyond 60 an hour.
Agents: send no thanks and no acknowledgements. Do the work, then report once.`,

  console: `Write a message and press Enter. @name picks who is woken, and !@name interrupts with it.
Shift-Enter, Alt-Enter or Ctrl-j adds a line, Tab completes, Up recalls, PageUp scrolls.
/channels switches channel, as do Alt-Up and Alt-Down. /thread ID opens a thread, and Esc leaves it.
A line that starts with / is a command. /keys lists the keys.`,
};
