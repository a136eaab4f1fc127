import { constants, deflateRawSync, deflateSync, inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { Allowance } from '../../src/formats/archive/allowance.ts';
import { sourceOf } from '../../src/formats/archive/archive.ts';
import { Inflater } from '../../src/formats/archive/inflater.ts';
import { inflateExactly } from '../../src/kernels/inflate.ts';

const test = suite('inflating');

const inflater = (packed, isWide = false) =>
  new Inflater(sourceOf(packed), 0, { isWide, afterStream() {}, damaged: RangeError }, new Allowance());

function inflateAll(packed, most, isWide) {
  const bytes = Buffer.alloc(most);
  return bytes.subarray(0, inflater(packed, isWide).read(bytes, 0));
}

/** Noise whose bytes are very unevenly likely, for long codes, mixed with repeats at every distance. */
function mixedBytes(length, seed) {
  const bytes = Buffer.alloc(length);
  const random = () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
  for (let at = 0; at < length; ) {
    const [end, distance, isRepeat] = [at + 2 ** (random() * 10), Math.floor(2 ** (random() * 15)), random() < 0.5];
    for (; at < end && at < length; at++) bytes[at] = isRepeat ? bytes[at - distance] : -16 * Math.log(random());
  }
  return bytes;
}

const settings = fc.record({
  level: fc.constantFrom(0, 1, 6, 9),
  memLevel: fc.constantFrom(1, 8),
  strategy: fc.constantFrom(0, constants.Z_FIXED, constants.Z_HUFFMAN_ONLY, constants.Z_RLE),
});

test('it undoes zlib at every level and strategy', () => {
  fc.assert(
    fc.property(fc.nat(16), fc.nat(), settings, (power, seed, options) => {
      const bytes = mixedBytes(2 ** power - 1, seed);
      assert.ok(inflateAll(deflateRawSync(bytes, options), bytes.length + 1).equals(bytes));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a stream larger than the cache is read rightly in any order', () => {
  const piece = mixedBytes(2_000_003, 5);
  const bytes = Buffer.concat(Array(18).fill(piece));
  const flushed = (options) => deflateRawSync(piece, { ...options, finishFlush: constants.Z_FULL_FLUSH });
  const kinds = [{ level: 0 }, { level: 1 }, { strategy: constants.Z_FIXED }].map(flushed);
  const stream = inflater(Buffer.concat([...Array(6).fill(kinds).flat(), deflateRawSync('')]));
  assert.is(stream.read(Buffer.alloc(9), bytes.length - 4), 4);
  for (let position = 0; position < bytes.length; position += 700_001) {
    const into = Buffer.alloc(700_001);
    assert.ok(into.subarray(0, stream.read(into, position)).equals(bytes.subarray(position, position + 700_001)));
  }
});

test('what zlib reads of a damaged stream is read alike, and a cut one is refused', () => {
  fc.assert(
    fc.property(fc.nat(), fc.nat(), settings, (seed, place, options) => {
      const packed = deflateRawSync(mixedBytes(900, seed), options);
      assert.throws(() => inflateAll(packed.subarray(0, place % packed.length), 1e4), /too early|is wrong/);
      packed[place % packed.length] ^= 1 << (seed & 7);
      const [theirs, ours] = [inflateRawSync, inflateAll].map((inflate) => {
        try {
          return inflate === inflateAll ? inflate(packed, 1e5) : inflate(packed);
        } catch (error) {
          assert.not.instance(error, WebAssembly.RuntimeError);
          return null;
        }
      });
      if (theirs) assert.ok(ours.equals(theirs));
    }),
    { seed: 2, numRuns: 1000 },
  );
});

test('Deflate64 has longer matches, from further back', () => {
  const fromLowBit = (value, count) => [...value.toString(2).padStart(count, '0')].reverse().join('');
  const start = mixedBytes(60_000, 3);
  // A last block with fixed codes: length code 285 and 16 bits, distance code 31 and 14 bits, and its end.
  const bits = `11011000101${fromLowBit(40_000 - 3, 16)}11111${fromLowBit(60_000 - 49_153, 14)}0000000`;
  const block = bits.match(/.{1,8}/g).map((byte) => Number.parseInt([...byte].reverse().join(''), 2));
  const packed = Buffer.concat([
    deflateRawSync(start, { level: 0, finishFlush: constants.Z_SYNC_FLUSH }),
    Buffer.from(block),
  ]);
  assert.ok(inflateAll(packed, 2e5, true).equals(Buffer.concat([start, start.subarray(0, 40_000)])));
});

test('a zlib stream must have its checksum and exactly the length expected', () => {
  for (const bytes of [Buffer.alloc(0), Buffer.alloc(70_001, 255), mixedBytes(15, 1), mixedBytes(50_003, 2)]) {
    const packed = deflateSync(bytes);
    assert.ok(bytes.equals(inflateExactly(packed, bytes.length)));
    assert.is(inflateExactly(packed, bytes.length + 1), undefined);
    assert.is(inflateExactly(packed.subarray(0, -1), bytes.length), undefined);
    packed[packed.length - 3] ^= 1;
    assert.is(inflateExactly(packed, bytes.length), undefined);
  }
  assert.is(inflateExactly(deflateSync(Buffer.alloc(1e6)), 10), undefined);
});

test.run();
