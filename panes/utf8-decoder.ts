import { isAscii } from "node:buffer";

const replacement = 0xfffd;
/** By the number of bytes that follow the first: anything lower had a shorter encoding. */
const codeMins = [0, 0x80, 0x800, 0x10000];

/** Decodes a stream that may be cut anywhere. xterm's own decoder loses a character cut after a byte of 0x80. */
export class Utf8Decoder {
  private code = 0;
  private codeMin = 0;
  private missing = 0;

  /** Returns the number of code points, which is at most one more than that of the bytes. */
  decode(bytes: Uint8Array, codes: Uint32Array): number {
    if (this.missing === 0 && isAscii(bytes)) {
      codes.set(bytes);
      return bytes.length;
    }
    let { code, codeMin, missing } = this;
    let count = 0;
    for (let i = 0; i < bytes.length; i++) {
      const byte = bytes[i]!;
      if (missing > 0 && (byte & 0xc0) === 0x80) {
        code = (code << 6) | (byte & 0x3f);
        if (--missing > 0) continue;
        const isValid = code >= codeMin && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
        codes[count++] = isValid ? code : replacement;
        continue;
      }
      if (missing > 0) codes[count++] = replacement;
      missing = byte < 0xc2 || byte > 0xf4 ? 0 : byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3;
      if (missing === 0) codes[count++] = byte < 0x80 ? byte : replacement;
      else {
        code = byte & (0x3f >> missing);
        codeMin = codeMins[missing]!;
      }
    }
    this.code = code;
    this.codeMin = codeMin;
    this.missing = missing;
    return count;
  }
}
