import { gzipSync } from 'node:zlib';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { openSpz } from '../../src/formats/spz/container.ts';
import { HEADER_BYTES, MAGIC, streamWidths } from '../../src/formats/spz/format.ts';

test('an SPZ that is unpacked in several slices comes out whole, padded or not', async () => {
  const count = 500_000;
  const widths = streamWidths(3, 0);
  const plain = Buffer.alloc(HEADER_BYTES + count * widths.reduce((sum, width) => sum + width), 'abcdefg');
  plain.set(new Uint8Array(Uint32Array.of(MAGIC, 3, count, 12 << 8).buffer));
  for (const trailer of [Buffer.alloc(0), Buffer.alloc(9_000_000)]) {
    const file = await openSpz(Buffer.concat([gzipSync(plain, { level: 0 }), trailer]));
    assert.ok(Buffer.concat(widths.map((_, index) => file.stream(index))).equals(plain.subarray(HEADER_BYTES)));
  }
});

test.run();
