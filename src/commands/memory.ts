import { events, replay } from "./events.js";
import { noteCommands } from "./notes.js";
import { embed, search } from "./search.js";

export const memoryCommands = [search, embed, ...noteCommands, events, replay];

export const memoryTopic = `search WORDS finds messages that hold all the words, newest first, with the matches in «». \
Case and accents do not matter, a word of four letters or more also finds longer ones that start with it, and "double \
quotes" make a phrase. Narrow it with --from, --channel, --since, --until, --kind and --attachments. history --query \
finds a piece of text anywhere, and gives whole messages.
note set KEY TEXT keeps a finding or a decision. With --pin, each agent that joins or loses its context gets it, with its \
tasks and the last handoff. notes lists them, note show KEY reads one, and recap repeats what a new agent gets.
replay tells who did what, and because of which message. events gives the same as JSON Lines.
Agents: run these with command. Search before you ask, and note what the next agent would have to find out again.`;
