import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parsePlyHeader } from '../../src/formats/ply/header.ts';

const lines = [
  'ply',
  'format binary_big_endian 1.0',
  'comment not the end_header',
  'obj_info x',
  'element face 2',
  'property list uint8 int32 corners',
  'end_header',
  '',
];

test('the data begins after any line end, even where it starts with a line feed', () => {
  for (const lineEnd of ['\n', '\r\n', '\r']) {
    const text = lines.join(lineEnd);
    assert.equal(parsePlyHeader(Buffer.from(`${text}\n\n`)), {
      encoding: 'binary_big_endian',
      comments: ['not the end_header'],
      elements: [{ name: 'face', count: 2, properties: [{ name: 'corners', type: 'int', lengthType: 'uchar' }] }],
      dataOffset: text.length,
    });
  }
});

test('a header may end anywhere around the first piece that is read', () => {
  for (let padding = 3940; padding < 4000; padding++) {
    const text = lines.with(3, `comment ${'a'.repeat(padding)}`).join('\r\n');
    assert.is(parsePlyHeader(Buffer.from(`${text}data`)).dataOffset, text.length);
  }
});

test('a wrong header is refused with its fault', () => {
  const refuses = (index, line, message) =>
    assert.throws(() => parsePlyHeader(Buffer.from(lines.with(index, line).join('\n'))), message);
  refuses(1, 'format zipped 1.0', /no known format/);
  refuses(4, 'element face -2', /no valid count/);
  refuses(4, 'comment', /outside any element/);
  refuses(5, 'property quad x', /unknown property type "quad"/);
  refuses(3, '\n'.repeat(2 ** 20), /does not end within 1 MB/);
});

test.run();
