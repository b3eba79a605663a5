export { readLog } from "./logs.js";
