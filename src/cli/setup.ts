// What the commands for setting up reach through `Local`.
export { configHere, knownProviders } from "./here.js";
export { init } from "./init.js";
export { install, uninstall } from "./installs.js";
export { editInstructions, instructions } from "./instructions.js";
