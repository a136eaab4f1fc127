// Inflates deflate streams a piece at a time. Unlike Node's zlib it can stop anywhere, and go on from a saved state,
// which is what reading one file from the middle of a gzipped tar needs.

import { buildBlockCodes, readBlockHeader } from './block-header';
import { Phase, Stream } from './stream';
import { decodeSymbols } from './symbols';

/**
 * Inflates to `target` until the stream ends, is found damaged, has used `inputBytes` or has given `outputBytes`, and
 * gives how many bytes it wrote. `windowBytes` of earlier output lie before `target`. It may read 1 KB further and
 * write 66 KB further.
 */
export function inflate(
  state: usize,
  input: usize,
  inputBytes: u32,
  target: usize,
  windowBytes: u32,
  outputBytes: u32,
): u32 {
  const stream = changetype<Stream>(state);
  const limit = target + outputBytes;
  let next = target;
  while (stream.phase < Phase.Ended && stream.byte < inputBytes + u32(stream.phase === Phase.Stored) && next < limit) {
    if (stream.phase === Phase.BetweenBlocks) stream.phase = readBlockHeader(stream, input);
    else if (stream.phase === Phase.Stored) {
      const length = min(stream.storedBytesLeft, min(inputBytes - stream.byte, u32(limit - next)));
      memory.copy(next, input + stream.byte, length);
      next += length;
      stream.byte += length;
      stream.storedBytesLeft -= length;
      if (stream.storedBytesLeft > 0) break;
      stream.endBlock();
    } else if (buildBlockCodes(stream)) {
      next = decodeSymbols(stream, input, inputBytes, target - windowBytes, next, limit);
    } else stream.phase = Phase.Damaged;
  }
  return u32(next - target);
}
