import type { Store } from "../storage/store.js";
import { deleteMessage, edit, editable, react, setFollowing, trace } from "./amending.js";
import {
  archiveChannel,
  createChannel,
  invite,
  joinChannel,
  leaveChannel,
  muteChannel,
  renameChannel,
  setTopic,
} from "./channel-admin.js";
import { channelToDelete, eraseChannel } from "./channel-deletion.js";
import { channelNamed } from "./channels.js";
import { history } from "./history.js";
import { messageWithId, remind } from "./messages.js";
import { postAnswer, reach, say } from "./saying.js";
import { locate, timeline } from "./timeline.js";
import { channels, markRead } from "./unread.js";

export const conversationRules = {
  ...{ deleteMessage, edit, editable, react, setFollowing, trace },
  ...{ archiveChannel, createChannel, invite, joinChannel, leaveChannel, muteChannel, renameChannel, setTopic },
  ...{ channelToDelete, eraseChannel },
  history,
  ...{ messageWithId, remind },
  ...{ postAnswer, say, reach },
  ...{ timeline, locate },
  ...{ channels, markRead },
  findChannel: (store: Store, { member, channel }: { member: number; channel: string }) =>
    channelNamed(store, member, channel),
};
