export { backUp, restore } from "./backup.js";
export { exportRoom } from "./export.js";
export { readLog } from "./logs.js";
export { forgetRoom, renameRoom } from "./rooms.js";
