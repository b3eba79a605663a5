#!/usr/bin/env node
// CommonJS, because starting the ES module loader would add a quarter to the time that attaching takes.
const words = process.argv.slice(2);
const runFully = (line) => import("../dist/cli.js").then(({ main }) => main(line));
const namesRoom = words.length === 3 && (words[1] === "-r" || words[1] === "--room");
const isPlainAttach = words[0] === "attach" && (words.length === 1 || namesRoom);

if (isPlainAttach) require("../dist/quick-attach.cjs").quickAttach(words[2], runFully);
else runFully(words);
