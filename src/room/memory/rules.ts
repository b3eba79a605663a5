import { indexMessages } from "../search/indexing.js";
import { search } from "../search/search.js";
import { vectorRules } from "../search/vectors.js";
import { eventLogRules } from "./event-log.js";
import { noteRules } from "./notes.js";
import { recap } from "./recap.js";

export const memoryRules = { search, indexMessages, ...vectorRules, ...noteRules, recap, ...eventLogRules };
