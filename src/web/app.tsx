import { render } from "preact";
import { Join } from "./shell/entrance.js";
import { Shell, start } from "./shell/shell.js";

const isInvite = location.pathname.startsWith("/join/");
if (!isInvite) start();
render(isInvite ? <Join /> : <Shell />, document.body);
