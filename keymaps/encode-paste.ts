interface PasteModes {
  readonly bracketedPaste: boolean;
}

const endMarker = /(?:\x1b\[|\x9b)0*201~/g;
/** Put in the marker's place, since taking it out could join its neighbours into a new one. */
const harmlessMarker = "␛[201~";

export function encodePaste(text: string, modes: PasteModes): string {
  // Without brackets a paste is typing, and the key that ends a line sends a carriage return.
  if (!modes.bracketedPaste) return text.replace(/\r?\n/g, "\r");
  return `\x1b[200~${text.replace(endMarker, harmlessMarker)}\x1b[201~`;
}
