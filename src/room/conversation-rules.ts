// The rules of channels, threads and deliveries that the rest of the program calls.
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
import { cancelDelivery, deliveries, retryDelivery } from "./deliveries.js";
import { reach } from "./saying.js";
import type { Store } from "./store.js";
import { locate } from "./timeline.js";
import { channels, markRead } from "./unread.js";

export const conversationRules = {
  ...{ createChannel, joinChannel, invite, leaveChannel, muteChannel, setTopic, renameChannel, archiveChannel },
  ...{ channelToDelete, eraseChannel, channels, markRead, reach, locate },
  ...{ edit, editable, deleteMessage, trace, react, setFollowing, deliveries, retryDelivery, cancelDelivery },
  findChannel: (store: Store, { member, channel }: { member: number; channel: string }) =>
    channelNamed(store, member, channel),
};
