import { memberEverNamed, memberNamed, members } from "./members.js";
import { exit, join, leave, open, rename, setOffline, vacate } from "./presence.js";
import { deliveryFigures, profileOf, profiles, setProfile } from "./profiles.js";
import { removeMember } from "./removal.js";

export const memberRules = {
  ...{ memberNamed, members, memberEverNamed },
  ...{ exit, join, leave, open, rename, vacate, setOffline },
  ...{ deliveryFigures, profileOf, profiles, setProfile },
  removeMember,
};
