// Replays a recording (asciicast v2) through the emulator and a provider's rules, as `agentmux detect` does.
import { Emulator } from "../../panes/emulator.js";
import type { Size } from "../../panes/geometry.js";
import { OuterLooks } from "../../panes/outer-looks.js";
import { fieldsOf } from "../../providers/payload.js";
import type { Provider } from "../../providers/provider.js";
import { afterReport, judge, noSignals, type PaneState, type Verdict } from "../../providers/verdict.js";
import { Refusal } from "../shared/refusal.js";

export interface JudgedMarker {
  readonly time: number;
  readonly label: string;
  readonly state: PaneState;
  readonly wakeable: boolean;
  readonly evidence: string;
}

/** Far above any real terminal. The emulator allocates every cell at once. */
const sideCellsMax = 2000;

export function replayRecording(provider: Provider, castText: string): { markers: JudgedMarker[] } {
  const [header = "", ...events] = castText.replace(/^\uFEFF/, "").split("\n");
  let signals = noSignals;
  const emulator = new Emulator({
    size: readHeader(header),
    scrollbackLines: 0,
    looks: new OuterLooks(),
    reply: () => {},
    signal: (signal) => {
      if (signal.type === "status") signals = afterReport(signals, signal.report);
    },
  });
  const look = (): Verdict => {
    const verdict = judge(provider, emulator.screen(), signals);
    signals = verdict.signals;
    return verdict;
  };
  const markers: JudgedMarker[] = [];
  try {
    for (const [index, text] of events.entries()) {
      if (!text.trim()) continue;
      const line = index + 2;
      const [time, kind, data] = readEvent(text, line);
      if (kind === "o") {
        emulator.write(Buffer.from(data));
        // Without hooks, the end of start-up is all that a look between markers can learn.
        if (!signals.hasStarted && !emulator.isMidUpdate) look();
      } else if (kind === "r") {
        const [, cols, rows] = /^(\d+)x(\d+)$/.exec(data) ?? [];
        emulator.resize(readSize(Number(cols), Number(rows), line));
      } else if (kind === "m") {
        const { state, wakeable, evidence } = look();
        markers.push({ time, label: data, state, wakeable, evidence });
      }
    }
  } finally {
    emulator.dispose();
  }
  return { markers };
}

function readHeader(text: string): Size {
  const { version, width, height } = fieldsOf(parse(text));
  if (version !== 2) throw malformed(1, 'is not a header such as {"version": 2, "width": 80, "height": 24}');
  return readSize(width, height, 1);
}

function readSize(cols: unknown, rows: unknown, line: number): Size {
  const isSide = (side: unknown, least: number): side is number =>
    typeof side === "number" && Number.isInteger(side) && side >= least && side <= sideCellsMax;
  if (isSide(cols, 2) && isSide(rows, 1)) return { cols, rows };
  throw malformed(line, `has no terminal size between 2x1 and ${sideCellsMax}x${sideCellsMax}`);
}

function readEvent(text: string, line: number): [time: number, kind: string, data: string] {
  const event = parse(text);
  const [time, kind, data]: unknown[] = Array.isArray(event) ? event : [];
  if (typeof time === "number" && typeof kind === "string" && typeof data === "string") return [time, kind, data];
  throw malformed(line, 'is not an event such as [1.5, "o", "text"]');
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function malformed(line: number, fault: string): Refusal {
  return new Refusal(`The recording's line ${line} ${fault}. Give a file in the asciicast v2 format.`);
}
