import { type PlyHeader, type PlyType, TYPE_BYTES } from '../../../formats/ply/header.ts';
import type { Splats } from '../../../library/splats.ts';
import { rangeOf, type SplatValues, smallestThree, stepOf, valuesOf } from './values.ts';

export interface SampleElement {
  name: string;
  /** As the header has them, such as `float x` or `list uchar int vertex_indices`. */
  properties: string[];
  records: (number | number[])[][];
}

const SETTERS = {
  char: 'setInt8',
  uchar: 'setUint8',
  short: 'setInt16',
  ushort: 'setUint16',
  int: 'setInt32',
  uint: 'setUint32',
  float: 'setFloat32',
  double: 'setFloat64',
  half: 'setUint16',
} as const;

function binaryOf({ properties, records }: SampleElement, littleEndian: boolean): Uint8Array {
  const types = properties.map((property) => property.split(' ').slice(0, -1) as PlyType[]);
  const values = records.reduce(
    (sum, record) =>
      record.reduce((count: number, value) => count + 1 + (Array.isArray(value) ? value.length : 0), sum),
    0,
  );
  const view = new DataView(new ArrayBuffer(8 * values));
  let length = 0;
  function put(type: PlyType, value: number): void {
    view[SETTERS[type]](length, value, littleEndian);
    length += TYPE_BYTES[type];
  }
  for (const record of records) {
    for (const [index, value] of record.entries()) {
      const [type, lengthType, itemType] = types[index];
      if (!Array.isArray(value)) put(type, value);
      else {
        put(lengthType, value.length);
        for (const item of value) put(itemType, item);
      }
    }
  }
  return new Uint8Array(view.buffer, 0, length);
}

/** A PLY of any elements. */
export function plyOf(
  elements: SampleElement[],
  encoding: PlyHeader['encoding'] = 'binary_little_endian',
  lineEnd = '\n',
): Buffer {
  const declared = elements.flatMap(({ name, properties, records }) => [
    `element ${name} ${records.length}`,
    ...properties.map((property) => `property ${property}`),
  ]);
  const linesOf = (lines: string[]): Buffer => Buffer.from(lines.map((line) => line + lineEnd).join(''));
  const textOf = ({ records }: SampleElement): Buffer =>
    linesOf(
      records.map((record) =>
        record.flatMap((value) => (Array.isArray(value) ? [value.length, ...value] : value)).join(' '),
      ),
    );
  return Buffer.concat([
    linesOf(['ply', `format ${encoding} 1.0`, ...declared, 'end_header']),
    ...elements.map((element) =>
      encoding === 'ascii' ? textOf(element) : binaryOf(element, encoding === 'binary_little_endian'),
    ),
  ]);
}

const series = (prefix: string, length: number): string[] => Array.from({ length }, (_, index) => prefix + index);

/** The vertices of a 3DGS PLY, with every property of one type, and to seven digits. */
export function splatVertices({ rows, shDegree }: Splats, type: PlyType = 'float'): SampleElement {
  const rest = series('f_rest_', 3 * ((shDegree + 1) ** 2 - 1));
  const names = [...'xyz', ...series('scale_', 3), ...series('rot_', 4), ...series('f_dc_', 3), 'opacity', ...rest];
  const records = Array.from({ length: rows.length / names.length }, (_, index) =>
    Array.from(
      rows.subarray(index * names.length, (index + 1) * names.length),
      (value) => Math.round(value * 1e7) / 1e7,
    ),
  );
  return { name: 'vertex', properties: names.map((name) => `${type} ${name}`), records };
}

function packChunk(chunk: SplatValues[], colorRanges: boolean): { ranges: number[]; words: number[][] } {
  const ranges = (['position', 'logSizes', 'color'] as const).map((key) => rangeOf(chunk.map((splat) => splat[key])));
  if (!colorRanges)
    ranges[2] = rangeOf([
      [0, 0, 0],
      [1, 1, 1],
    ]);
  const pack = (vector: number[], [least, greatest]: number[][], bits: number[]): number =>
    vector.reduce(
      (word, value, axis) => word * 2 ** bits[axis] + stepOf(value, least[axis], greatest[axis], 2 ** bits[axis] - 1),
      0,
    );
  const words = chunk.map(({ position, logSizes, rotation, color, opacity }) => {
    const { largest, steps } = smallestThree(rotation, 1023);
    return [
      pack(position, ranges[0], [11, 10, 11]),
      steps.reduce((word, step) => word * 1024 + step, largest),
      pack(logSizes, ranges[1], [11, 10, 11]),
      pack(color, ranges[2], [8, 8, 8]) * 256 + stepOf(opacity, 0, 1, 255),
    ];
  });
  return { ranges: ranges.flat(2).slice(0, colorRanges ? 18 : 12), words };
}

/** SuperSplat's compressed PLY. Its first version had no ranges for colours. */
export function compressedPlyOf(splats: Splats, colorRanges = true): Buffer {
  const all = valuesOf(splats);
  const chunks = Array.from({ length: Math.ceil(all.length / 256) }, (_, index) =>
    packChunk(all.slice(256 * index, 256 * index + 256), colorRanges),
  );
  const rangeNames = ['x y z', 'scale_x scale_y scale_z', 'r g b'].flatMap((names) =>
    ['min', 'max'].flatMap((end) => names.split(' ').map((name) => `float ${end}_${name}`)),
  );
  const elements = [
    {
      name: 'chunk',
      properties: rangeNames.slice(0, colorRanges ? 18 : 12),
      records: chunks.map(({ ranges }) => ranges),
    },
    {
      name: 'vertex',
      properties: ['position', 'rotation', 'scale', 'color'].map((name) => `uint packed_${name}`),
      records: chunks.flatMap(({ words }) => words),
    },
    {
      name: 'sh',
      properties: series('uchar f_rest_', all[0].harmonics.length),
      records: all.map(({ harmonics }) => harmonics.map((value) => stepOf(value, -4 + 1 / 64, 4 - 1 / 64, 255))),
    },
  ];
  return plyOf(elements.filter(({ properties }) => properties.length > 0));
}

/** The quads of `count` swatches in a row, whole or as triangles. */
export function quadPlyOf(count: number, triangles: boolean): Buffer {
  const starts = Array.from({ length: count }, (_, index) => 4 * index);
  const corners = starts.flatMap((start) =>
    [
      [1, 1],
      [1, -1],
      [-1, -1],
      [-1, 1],
    ].map(([across, up]) => [start + across, up / 2, 0, 200, 120, 40, 255]),
  );
  const faces = starts.flatMap((start) =>
    (triangles
      ? [
          [0, 1, 2],
          [0, 2, 3],
        ]
      : [[0, 1, 2, 3]]
    ).map((face) => [face.map((corner) => start + corner)]),
  );
  return plyOf([
    {
      name: 'vertex',
      properties: ['float x', 'float y', 'float z', 'uchar red', 'uchar green', 'uchar blue', 'uchar alpha'],
      records: corners,
    },
    { name: 'face', properties: ['list uchar uint vertex_indices'], records: faces },
  ]);
}
