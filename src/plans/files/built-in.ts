// The plans that come with agentmux, in the format that users write. `plan show NAME --source` prints one to start from.

const implement = `prompt = """
Do this task, with tests if it has none yet:

{{task}}

The tests are run after your report, and they decide. Do not weaken or remove a test to make it pass.

{{feedback}}
"""
success = "test"
failure = "implement"`;

const fix = `description = "Implement, run the tests, feed the failures back, repeat."
roles = ["author", "backup..."]

[steps.implement]
agent = "author"
stand_in = "backup"
${implement}
attempts = 5

[steps.test]
test = true
success = "done"
failure = "implement"
`;

const review = `description = "As fix, then other agents review the diff until all approve the same snapshot."
roles = ["author", "reviewer..."]

[steps.implement]
agent = "author"
${implement}
attempts = 8

[steps.test]
test = true
success = "reviews"
failure = "implement"

[steps.reviews]
fan_out = ["review"]
each = "reviewer"
join = "all"
success = "done"
failure = "implement"
attempts = 4

[steps.review]
agent = "reviewer"
review = true
prompt = """
Review another agent's work on this task:

{{task}}

The tests pass. Object to what is wrong, missing or unsafe, and to weakened tests. Do not object to matters of taste.
The author says:
{{steps.implement}}
"""
`;

const race = `description = "Each agent solves the task in a worktree of its own, and you pick one."
roles = ["racer..."]

[steps.race]
fan_out = ["implement"]
each = "racer"
worktrees = true
join = "any"
success = "pick"

[steps.implement]
agent = "racer"
${implement}
attempts = 3

[steps.test]
test = true
success = "done"
failure = "implement"

[steps.pick]
ask = "Whose work do you want?"
pick = true
`;

export const builtInPlans: Readonly<Record<string, string>> = { fix, review, race };
