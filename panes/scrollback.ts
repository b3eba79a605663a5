import type { Cells } from "./cells.js";
import { header, packed, packRow } from "./packed-rows.js";

const blockBytes = 16_384;
/** Rows that average more than this (a colour per cell, long links) are dropped before the row limit is reached. */
const rowBytesAverageMax = 2048;

interface Block {
  readonly bytes: Buffer;
  length: number;
  rows: number;
}

/** The rows that left the top of a pane, packed as they were written. Readers wrap them to their own width. */
export class Scrollback {
  private blocks: Block[] = [];
  private rows = 0;
  private bytes = 0;

  constructor(private readonly rowsMax: number) {}

  push(row: Cells): void {
    const length = packRow(row);
    let block = this.blocks[this.blocks.length - 1];
    if (!block || block.length + length > block.bytes.length) block = this.addBlock(length);
    packed.copy(block.bytes, block.length, 0, length);
    block.length += length;
    block.rows++;
    this.rows++;
  }

  /** Takes the newest rows back out, at least `count` if there are that many. */
  takeNewest(count: number): Buffer {
    const taken: Block[] = [];
    for (let rows = 0; rows < count && this.blocks.length > 0; rows += taken[0]!.rows) {
      taken.unshift(this.forget(this.blocks.pop()!));
    }
    return join(taken);
  }

  /** A copy of the packed rows, oldest first. */
  snapshot(): Buffer {
    const bytes = join(this.blocks);
    let start = 0;
    for (let surplus = this.rows - this.rowsMax; surplus > 0; surplus--) start = header.next(bytes, start);
    return bytes.subarray(start);
  }

  clear(): void {
    this.blocks = [];
    this.rows = this.bytes = 0;
  }

  private addBlock(lengthMin: number): Block {
    // A flood turns the blocks over many times a second, so the oldest one's memory is used again.
    let spare: Buffer | undefined;
    while (this.blocks.length > 0 && this.canDropOldest()) spare = this.forget(this.blocks.shift()!).bytes;
    const bytes = spare && spare.length >= lengthMin ? spare : Buffer.allocUnsafeSlow(Math.max(blockBytes, lengthMin));
    const block = { bytes, length: 0, rows: 0 };
    this.blocks.push(block);
    this.bytes += bytes.length;
    return block;
  }

  private canDropOldest(): boolean {
    const isTooLarge = this.bytes > this.rowsMax * rowBytesAverageMax + blockBytes;
    return isTooLarge || this.rows - this.blocks[0]!.rows >= this.rowsMax;
  }

  private forget(block: Block): Block {
    this.rows -= block.rows;
    this.bytes -= block.bytes.length;
    return block;
  }
}

function join(blocks: Block[]): Buffer {
  return Buffer.concat(blocks.map((block) => block.bytes.subarray(0, block.length)));
}
