// A pane's screen. The room sends styled text, so the page needs no emulator and meets no escape sequence.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { ScreenFrame, Span } from "../../network/wire.js";
import { isVisible, link } from "../state/session.js";
import { Scroll } from "./view.js";

const basic = [
  ..."#2a2e3f #f7768e #9ece6a #e0af68 #7aa2f7 #bb9af7 #7dcfff #c0caf5".split(" "),
  ..."#8a92b2 #ff98a9 #b9f27c #ffd08a #9dbcff #d3b8ff #a9e3ff #ffffff".split(" "),
];

function colourOf(colour: Span["fg"]): string | undefined {
  if (typeof colour !== "number") return colour;
  if (colour < 16) return basic[colour];
  const cube = [36, 6, 1].map((step) => Math.floor((colour - 16) / step) % 6).map((level) => level && 55 + level * 40);
  return `rgb(${colour < 232 ? cube : Array(3).fill(8 + (colour - 232) * 10)})`;
}

function styleOf({ fg, bg, bold, dim, italic, underline, inverse, wide }: Span) {
  const [ink, paper] = [colourOf(fg) ?? "var(--screen-ink)", colourOf(bg) ?? "var(--screen)"];
  const [color, background] = inverse ? [paper, ink] : [ink, paper];
  return {
    color: dim ? `color-mix(in srgb, ${color} 70%, ${background})` : color,
    background,
    fontWeight: bold && "bold",
    fontStyle: italic && "italic",
    textDecoration: underline && "underline",
    width: wide && "2ch",
  };
}

/** It follows the pane that it was mounted with, so give it the pane as its `key`. */
export function Screen({ pane }: { pane: string }) {
  const frame = useSignal<ScreenFrame | undefined>();
  const isWatched = isVisible.value && link.value === "open";
  useEffect(() => {
    if (!isWatched) return;
    const source = new EventSource(`/api/panes/${encodeURIComponent(pane)}/screen`);
    source.onmessage = ({ data }) => {
      frame.value = JSON.parse(data);
    };
    return () => source.close();
  }, [isWatched]);
  const { cols = 80, cursor, lines = [] } = frame.value ?? {};
  return (
    <Scroll label={`The screen of ${pane}`} kind="screen">
      <pre style={{ "--cols": cols }}>
        {lines.map((spans, y) => (
          <div key={y}>
            {spans.map((span, at) => (
              <span key={at} style={styleOf(span)}>
                {span.text}
              </span>
            ))}
            {cursor?.y === y && <i style={{ left: `${cursor.x}ch` }} />}
          </div>
        ))}
      </pre>
    </Scroll>
  );
}
