import { claim } from "./claims.js";
import { pass, sticks, take, takeAt, takeOver } from "./stick.js";
import { decline, holdings, lapse, passForIdle, passOn, rest, setStalled, tellDirtyFiles } from "./succession.js";
import { turnRules } from "./turns.js";
import { beginUndo, endUndo } from "./undoing.js";

export const stickRules = {
  claim,
  ...{ pass, sticks, take, takeAt, takeOver },
  ...{ decline, holdings, lapse, passForIdle, passOn, rest, setStalled, tellDirtyFiles },
  ...turnRules,
  ...{ beginUndo, endUndo },
};
