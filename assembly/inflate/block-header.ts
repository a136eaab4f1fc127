import { Alphabet, buildCode, DISTANCE_BITS, DISTANCES, HEADER_BITS, SYMBOL_BITS, SYMBOLS, UNKNOWN } from './codes';
import { Phase, Stream } from './stream';

const HEADER_ORDER = memory.data<u8>([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]);

function setFixedLengths(stream: Stream): void {
  stream.symbolCount = 288;
  stream.distanceCount = 32;
  memory.fill(stream.lengths, 8, 288);
  memory.fill(stream.lengths + 144, 9, 112);
  memory.fill(stream.lengths + 256, 7, 24);
  memory.fill(stream.lengths + 288, 5, 32);
}

function readLengths(stream: Stream, input: usize): bool {
  const lengths = stream.lengths;
  stream.symbolCount = stream.take(input, 5) + 257;
  stream.distanceCount = stream.take(input, 5) + 1;
  const headerCount = stream.take(input, 4) + 4;
  memory.fill(lengths, 0, 19);
  for (let at: u32 = 0; at < headerCount; at++) store<u8>(lengths + load<u8>(HEADER_ORDER + at), stream.take(input, 3));
  if (!buildCode(DISTANCES, HEADER_BITS, lengths, 19, Alphabet.Header)) return false;

  const end = lengths + stream.symbolCount + stream.distanceCount;
  let next = lengths;
  while (next < end) {
    const entry = load<u32>(DISTANCES + 4 * (stream.peek(input) & ((1 << HEADER_BITS) - 1)));
    const symbol = entry >> 16;
    if (entry & UNKNOWN || (symbol === 16 && next === lengths)) return false;
    stream.take(input, entry & 0xff);
    if (symbol < 16) store<u8>(next++, symbol);
    else {
      const repeats = symbol === 18 ? stream.take(input, 7) + 11 : stream.take(input, symbol - 14) + 3;
      const repeated = i8x16.splat(symbol === 16 ? load<u8>(next - 1) : 0);
      for (let at: u32 = 0; at < repeats; at += 16) v128.store(next + at, repeated);
      next += repeats;
    }
  }
  return next === end;
}

export function buildBlockCodes(stream: Stream): bool {
  const symbols = stream.isWide ? Alphabet.WideSymbols : Alphabet.Symbols;
  const distances = stream.isWide ? Alphabet.WideDistances : Alphabet.Distances;
  return (
    buildCode(SYMBOLS, SYMBOL_BITS, stream.lengths, stream.symbolCount, symbols) &&
    buildCode(DISTANCES, DISTANCE_BITS, stream.lengths + stream.symbolCount, stream.distanceCount, distances)
  );
}

/** Reads at most 700 bytes, and gives the phase that follows. */
export function readBlockHeader(stream: Stream, input: usize): Phase {
  stream.isLastBlock = stream.take(input, 1);
  const type = stream.take(input, 2);
  if (type === 0) {
    stream.take(input, (8 - stream.bit) & 7);
    stream.storedBytesLeft = stream.take(input, 16);
    return (stream.take(input, 16) ^ stream.storedBytesLeft) === 0xffff ? Phase.Stored : Phase.Damaged;
  }
  if (type === 1) setFixedLengths(stream);
  else if (type === 3 || !readLengths(stream, input)) return Phase.Damaged;
  return Phase.Coded;
}
