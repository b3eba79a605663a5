// `npm start`: agentmux in the folder that npm was called from, or the demo when there is no terminal.
process.chdir(process.env.INIT_CWD ?? ".");
if (process.argv.length === 2 && !(process.stdin.isTTY && process.stdout.isTTY)) process.argv.push("demo");
await import("./agentmux.cjs");
