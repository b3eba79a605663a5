document.body.append("agentmux");
