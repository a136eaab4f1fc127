import { adler32 } from './adler';
import { inflate } from './inflate';
import { Phase, Stream } from './stream';

const HEADER_BYTES = 2;
const TRAILER_BYTES = 4;
const STATE_BYTES = 512;
const STATE = memory.data(STATE_BYTES, 16);

/** Inflates a whole zlib stream, with `inflate`'s slack. False if it is damaged, or has any other length. */
export function inflateZlib(input: usize, inputBytes: u32, target: usize, length: u32): bool {
  memory.fill(STATE, 0, offsetof<Stream>());
  const stream = changetype<Stream>(STATE);
  stream.byte = HEADER_BYTES;
  if (inflate(STATE, input, inputBytes, target, 0, length + 1) !== length || stream.phase !== Phase.Ended) return false;
  const end = stream.byte + u32(stream.bit > 0);
  return end + TRAILER_BYTES <= inputBytes && bswap<u32>(load<u32>(input + end)) === adler32(target, length);
}
