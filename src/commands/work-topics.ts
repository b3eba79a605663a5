// Each is named for the first word of its commands, which help lists below it.

export const workTopics = {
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
};
