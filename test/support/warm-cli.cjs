// Runs the built program once for each message, as if it had been started anew. See run-cli.ts.
const [, , program, endMark] = process.argv;

for (const stream of [process.stdout, process.stderr]) stream.setMaxListeners(0);

process.on("message", ({ args, cwd, env }) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv = [process.execPath, program, ...args];
  // The command is over when its process would end, so one that would hang still does.
  process.channel.unref();
  process.once("beforeExit", () => {
    // SQLite's locks go with the process.
    if (Object.keys(require.cache).some((file) => file.endsWith(".node"))) return;
    process.channel.ref();
    for (const stream of [process.stdout, process.stderr]) stream.write(`${endMark}${process.exitCode ?? 0}\n`);
    process.exitCode = undefined;
  });
  delete require.cache[program];
  require(program);
});
