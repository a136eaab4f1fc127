// Reads a prefab as Unity would: by GUID, through the .meta files of a project.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn } from '../support/library.ts';
import { parseShader } from './shader-lab.ts';

const field = (text, key) => new RegExp(`^ *${key}: (.*)$`, 'm').exec(text)?.[1];
const guidOf = (reference) => /guid: (\w+)/.exec(reference)[1];
const vectorOf = (text) => text.match(/-?[\d.]+(e[+-]?\d+)?/g).map(Number);

function bytesOf(text, key) {
  const start = text.indexOf(`${key}: `) + key.length + 2;
  return new Uint8Array(Buffer.from(text.slice(start, text.indexOf('\n', start)), 'hex'));
}

function meshOf(text) {
  const indexBytes = bytesOf(text, 'm_IndexBuffer');
  const vertexBytes = bytesOf(text, '_typelessdata');
  const box = text.slice(text.indexOf('m_LocalAABB'));
  const indices = new (field(text, 'm_IndexFormat') === '1' ? Uint32Array : Uint16Array)(indexBytes.buffer);
  return {
    indices: indices.subarray(0, Number(field(text, 'indexCount'))),
    positions: new Float32Array(vertexBytes.buffer),
    center: vectorOf(field(box, 'm_Center')),
    extent: vectorOf(field(box, 'm_Extent')),
    bytes: [indexBytes, vertexBytes],
  };
}

function textureOf(text) {
  const [width, height, format] = ['m_Width', 'm_Height', 'm_TextureFormat'].map((key) => Number(field(text, key)));
  return { width, height, format, isSrgb: field(text, 'm_ColorSpace') === '1', pixels: bytesOf(text, '_typelessdata') };
}

/** A prefab's renderers, in order, and its collider. All of its transforms must leave things as they are. */
export function readPrefab(project, name) {
  const metas = filesIn(project).filter((path) => path.endsWith('.meta'));
  const paths = new Map(metas.map((meta) => [guidOf(readFileSync(join(project, meta), 'utf8')), meta.slice(0, -5)]));
  const open = (reference) => readFileSync(join(project, paths.get(guidOf(reference))), 'latin1');
  const documents = readFileSync(join(project, name), 'utf8').split(/^--- /m);
  const ofClass = (className) => documents.filter((text) => text.includes(`\n${className}:\n`));
  for (const text of ofClass('Transform')) {
    const values = ['Position', 'Rotation', 'Scale'].flatMap((key) => vectorOf(field(text, `m_Local${key}`)));
    if (values.join('') !== '0000001111') throw new Error(`A transform moves: ${text}`);
  }

  const renderers = ofClass('MeshRenderer').map((text) => {
    const filter = ofClass('MeshFilter').find((other) => field(other, 'm_GameObject') === field(text, 'm_GameObject'));
    const material = open(/m_Materials:\n(.*)/.exec(text)[1]);
    const shader = parseShader(open(field(material, 'm_Shader')));
    const floats = [...material.matchAll(/- (_\w+): ([-\d.e]+)$/gm)].map(([, key, value]) => [key, Number(value)]);
    const textures = [...material.matchAll(/- (_\w+):\n *m_Texture: (.*)/g)];
    const queue = Number(field(material, 'm_CustomRenderQueue'));
    return {
      id: /&(\d+)/.exec(text)[1],
      mesh: meshOf(open(field(filter, 'm_Mesh'))),
      shader,
      queue: queue < 0 ? shader.queue : queue,
      floats: { ...shader.defaults, ...Object.fromEntries(floats) },
      textures: Object.fromEntries(textures.map(([, key, reference]) => [key, textureOf(open(reference))])),
    };
  });
  const [collider] = ofClass('MeshCollider').map((text) => meshOf(open(field(text, 'm_Mesh'))));
  return { renderers, collider, lodGroup: ofClass('LODGroup')[0] };
}

/** All that a world's download would hold of a prefab's renderers, before it is packed. */
export const payloadOf = ({ renderers }) =>
  Buffer.concat(
    renderers.flatMap(({ mesh, textures }) => [...mesh.bytes, ...Object.values(textures).map(({ pixels }) => pixels)]),
  );
