import { TrailMesh } from '../../../data/trail/mesh.ts';
import { decodeQvPenJson } from '../../../formats/strokes/qvpen-json.ts';
import { decodeQvPenLog } from '../../../formats/strokes/qvpen-log.ts';
import { LOG_MARKER } from '../../../formats/strokes/signature.ts';
import { decodeTilt } from '../../../formats/strokes/tilt.ts';
import { sampleYarnJson } from '../../samples/drawing.ts';
import { sampleSketch, sampleTilt } from '../../samples/sketch.ts';
import type { BenchCase } from '../case.ts';

const POINTS = 40_000;
const SEGMENTS = 400_000;

function decoding(
  name: string,
  make: (json: Uint8Array) => Uint8Array,
  decode: (file: Uint8Array) => unknown,
): BenchCase {
  return {
    name,
    prepare() {
      const file = make(sampleYarnJson(POINTS));
      return { run: () => decode(file), bytes: file.length, item: 'points', items: POINTS };
    },
  };
}

function asLog(json: Uint8Array): Uint8Array {
  const strokes: object[] = JSON.parse(new TextDecoder().decode(json)).exportedData;
  const messages = [
    '[START_EXPORT]',
    ...strokes.map((stroke) => `[START]${btoa(JSON.stringify(stroke))}[END]`),
    '[END_EXPORT]',
  ];
  return Buffer.from(
    messages.map((message) => `2025.01.06 21:05:53 Log        -  ${LOG_MARKER}${message}\n`).join('\n'),
  );
}

export const cases: BenchCase[] = [
  {
    name: 'kernel/trail-mesh',
    prepare() {
      const points = new Float32Array(SEGMENTS * 3).fill(1);
      const segments = new Uint32Array(SEGMENTS).map((_, point) => point * 2 + Number(point % 200 === 0));
      function run(): number {
        using mesh = new TrailMesh(points, segments);
        let bytes = 0;
        for (const { pieces } of [mesh.vertices(), mesh.indices(4)]) for (const piece of pieces) bytes += piece.length;
        return bytes;
      }
      return { run, bytes: run(), item: 'segments', items: SEGMENTS };
    },
  },
  decoding('decode/qvpen-json', (json) => json, decodeQvPenJson),
  decoding('decode/qvpen-log', asLog, decodeQvPenLog),
  decoding('decode/tilt', (json) => sampleTilt(sampleSketch(decodeQvPenJson(json).strokes)), decodeTilt),
];
