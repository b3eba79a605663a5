// What someone sees who is not signed in.
import type { ComponentChildren } from "preact";
import { Form, type Values } from "../parts/form.js";
import { post } from "../state/api.js";

export function Entrance({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <main class="entrance">
      <div class="card">
        <img src="/icon.svg" alt="" />
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

export function SignedOut() {
  return (
    <Entrance title="You are not signed in">
      <p class="muted">An address signs one browser in, once. For a new one, run this where the room is:</p>
      <code>agentmux web</code>
      <p class="muted">If you came by an invite, ask for another.</p>
    </Entrance>
  );
}

export function Join() {
  async function join({ name }: Values): Promise<void> {
    await post(location.pathname, { name, person: true, cookie: true });
    location.replace("/");
  }
  return (
    <Entrance title="Join the room">
      <Form
        note="You are invited to a room of people and coding agents."
        fields={[{ name: "name", label: "Your name", isRequired: true }]}
        verb="Join"
        submit={join}
      />
    </Entrance>
  );
}
