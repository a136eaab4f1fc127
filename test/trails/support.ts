import { catalog } from '../../src/engine/catalog.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { parseDocument, splitDocuments } from '../../src/formats/unity-yaml/documents.ts';
import { hexOf, listOf, mapOf, numberOf, vectorOf } from '../../src/formats/unity-yaml/values.ts';
import { load } from '../../src/kinds/trails/load.ts';
import { build } from '../../src/outputs/trail/build.ts';
import { sandbox } from '../support/sandbox.ts';

/** A stroke in QvPen's form, from a list of points. */
export const stroke = (points, colors = ['FFFFFF'], width = 0.01) => ({
  color: { type: colors.length > 1 ? 'gradient' : 'const', value: colors },
  width,
  positions: points.flat(),
});

export const drawingJson = (...exportedData) => JSON.stringify({ exportedData });

export const pointsAlong = (count, at) => Array.from({ length: count }, (_, index) => at(index));

const boxOf = (field) => {
  const [center, extent] = ['m_Center', 'm_Extent'].map((key) => vectorOf(mapOf(field)[key], 'xyz', [0, 0, 0]));
  return {
    min: center.map((middle, axis) => middle - extent[axis]),
    max: center.map((middle, axis) => middle + extent[axis]),
  };
};

const bufferOf = (field) => new Uint8Array(Buffer.from(hexOf(field).toString(), 'hex')).buffer;

/** What Unity would load: the prefab's materials in order, and the mesh. */
export function readBaked(box, name) {
  const mesh = parseDocument(splitDocuments(box.read(`${name}.mesh.asset`))[0]);
  const IndexArray = numberOf(mesh.m_IndexFormat, 0) === 0 ? Uint16Array : Uint32Array;
  const prefab = box.text(`${name}.prefab`);
  const materials = [...prefab.matchAll(/fileID: 2100000, guid: (\w+)/g)].map(([, guid], index) => {
    const file = index === 0 ? `${name}.mat` : `${name}.part${index + 1}.mat`;
    if (!box.text(`${file}.meta`).includes(guid)) throw new Error(`The prefab does not refer to ${file}.`);
    const text = box.text(file);
    const color = /_Color: {r: (.*), g: (.*), b: (.*), a: 1}/.exec(text).slice(1).map(Number);
    return { color, radius: Number(/_Scale: (.*)/.exec(text)[1]) };
  });
  return {
    vertices: new Float32Array(bufferOf(mapOf(mesh.m_VertexData)._typelessdata)),
    indices: new IndexArray(bufferOf(mesh.m_IndexBuffer)),
    bounds: boxOf(mesh.m_LocalAABB),
    submeshes: listOf(mesh.m_SubMeshes).map((submesh) => ({
      firstIndex: Number(submesh.firstByte) / IndexArray.BYTES_PER_ELEMENT,
      indexCount: Number(submesh.indexCount),
      firstVertex: Number(submesh.firstVertex),
      vertexCount: Number(submesh.vertexCount),
      bounds: boxOf(submesh.localAABB),
    })),
    materials,
    prefab,
  };
}

/** Runs the `trail` output on this thread. */
export async function bake(json, jobOptions = {}, outputOptions = {}) {
  const box = sandbox({ 'in.json': json });
  const { warnings } = await standalone({ destination: (suffix) => box.path(`out${suffix}`) }, async (context) => {
    const source = await load(box.path('in.json'), catalog.trails.job.parse(jobOptions), context);
    await build(source, catalog.trails.outputs.trail.parse(outputOptions), context);
  });
  return { ...readBaked(box, 'out'), warnings: warnings.map(({ code }) => code) };
}

/** Each segment's older and newer end, and its material. */
export function segmentsIn({ vertices, submeshes, materials }) {
  return submeshes.flatMap(({ firstVertex, vertexCount }, index) =>
    pointsAlong(vertexCount / 7, (segment) => {
      const at = (firstVertex + segment * 7) * 6;
      return {
        newer: [...vertices.subarray(at, at + 3)],
        older: [...vertices.subarray(at + 3, at + 6)],
        ...materials[index],
      };
    }),
  );
}
