export enum Phase {
  BetweenBlocks,
  Stored,
  Coded,
  Ended,
  Damaged,
}

/** All that is needed, with the last bytes of output, to go on from the middle of a deflate stream. Zeros start one. */
@unmanaged
export class Stream {
  phase: Phase = Phase.BetweenBlocks;
  /** The next input, counted from the `input` that `inflate` is given. */
  byte: u32 = 0;
  bit: u32 = 0;
  isWide: u32 = 0;
  isLastBlock: u32 = 0;
  storedBytesLeft: u32 = 0;
  symbolCount: u32 = 0;
  distanceCount: u32 = 0;

  /** The current block's code lengths follow: 320 at most, and 144 more that a damaged header may write. */
  @inline get lengths(): usize {
    return changetype<usize>(this) + offsetof<Stream>();
  }

  @inline peek(input: usize): u32 {
    return load<u32>(input + this.byte) >> this.bit;
  }

  @inline take(input: usize, count: u32): u32 {
    const value = this.peek(input) & ((1 << count) - 1);
    this.byte += (this.bit + count) >> 3;
    this.bit = (this.bit + count) & 7;
    return value;
  }

  @inline endBlock(): void {
    this.phase = this.isLastBlock ? Phase.Ended : Phase.BetweenBlocks;
  }
}
