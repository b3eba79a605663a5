// HTTP to the room. Nothing is sent until the other end has shown the key that the invite pins.
import { once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";
import { isIP, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { json } from "node:stream/consumers";
import { connect } from "node:tls";
import { linkSilenceMsMax } from "../shared/limits.js";
import { pinOf } from "../shared/network/invite-link.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine } from "../shared/text.js";

const silence = "no answer";

/** No answer came, so the request may or may not have taken effect. */
export class Unreachable extends Refusal {
  readonly isSilent: boolean;

  constructor(host: string, { code, message }: NodeJS.ErrnoException) {
    super(`The room at ${host} cannot be reached: ${oneLine(code ?? message, 200)}.`);
    this.isSilent = message === silence;
  }
}

/** The room answered, and said no. */
export class TurnedDown extends Refusal {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message, status === 400);
  }
}

class PinningAgent extends Agent {
  constructor(private readonly pin: string) {
    super({ keepAlive: true });
  }

  override createConnection(
    { host, port }: { host?: string | null; port?: number | string | null },
    done: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    // The pin stands in for an authority's signature and for the host's name.
    const options = { rejectUnauthorized: false, ...(!isIP(host!) && { servername: host! }) };
    const socket = connect({ host: host!, port: Number(port), ...options }).setNoDelay();
    const fail = (error: Error): void => done(error, socket);
    const giveUp = (): Socket => socket.destroy(new Error(silence));
    socket.setTimeout(linkSilenceMsMax).once("timeout", giveUp).once("error", fail);
    socket.once("secureConnect", () => {
      const certificate = socket.getPeerX509Certificate();
      if (!certificate || pinOf(certificate) !== this.pin)
        return socket.destroy(new Error("its certificate is not the one that the invite pins, so nothing was sent"));
      done(null, socket.setTimeout(0).off("timeout", giveUp).off("error", fail));
    });
  }
}

export class Line {
  private readonly agent: Agent;
  private readonly url: URL;

  constructor(private readonly to: { origin: string; pin?: string | undefined; ticket?: string }) {
    this.agent = to.pin ? new PinningAgent(to.pin) : new Agent({ keepAlive: true });
    this.url = new URL(to.origin);
  }

  /** A request that is `isPatient` may go without a sign of life for as long as its signal lets it. */
  async post<Result>(path: string, body: string, signal?: AbortSignal, isPatient = false): Promise<Result> {
    const { host, hostname, port } = this.url;
    const { ticket, pin } = this.to;
    const sent = request({
      agent: this.agent,
      method: "POST",
      path,
      signal,
      host: hostname.replace(/^\[|\]$/g, ""),
      port: port || (pin ? 443 : 80),
      headers: { host, "content-type": "application/json", ...(ticket && { authorization: `Bearer ${ticket}` }) },
      timeout: isPatient ? 0 : linkSilenceMsMax,
    });
    sent.on("timeout", () => sent.destroy(new Error(silence))).on("error", () => {});
    const read = async () => {
      const [response] = (await once(sent.end(body), "response")) as [IncomingMessage];
      return { status: response.statusCode!, value: await json(response) };
    };
    const { status, value } = await read().catch((error) => {
      throw new Unreachable(host, error);
    });
    if (status < 300) return value as Result;
    throw new TurnedDown(status, oneLine(`${(value as { error?: unknown } | null)?.error}`, 1000));
  }

  /** Ends every connection. One that was open when the link dropped may be dead without knowing it. */
  hangUp(): void {
    this.agent.destroy();
  }
}
