import { gzipSync } from 'node:zlib';
import sharp from 'sharp';
import { pack } from 'tar-stream';
import * as assert from 'uvu/assert';
import { encodeBinaryFbx, properties } from '../../src/cli/samples/fbx-writer.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { describe, load } from '../../src/kinds/worlds/load.ts';
import { hashedId } from '../../src/unity/project/imported-model.ts';
import { sandbox } from '../support/sandbox.ts';

export const MODEL_ROOT = '-8679921383154817045';

/** The fileID of an object of a model, or of one of its components. `path` starts with a slash, or is empty. */
export const idOf = (path, component?) =>
  component
    ? hashedId(component, `//RootNode/root${path}/${component}`)
    : hashedId('GameObject', `//RootNode/root${path}`);

/** An FBX whose nodes each draw a triangle from their origin to `size` along +X and +Y, unless `size` is 0. */
export function fbx(nodes, { centimetresPerUnit = 100, upAxis = 1 } = {}) {
  const objects = [];
  const connections = [];
  for (const [index, { name, size = 1, at = [0, 0, 0], parent = -1, material }] of nodes.entries()) {
    const id = BigInt(index * 10 + 10);
    objects.push([
      'Model',
      [id, { type: 'Model', name }, 'Mesh'],
      [properties(['Lcl Translation', 'Lcl Translation', ...at])],
    ]);
    connections.push(['C', ['OO', id, BigInt(parent * 10 + 10)]]);
    if (size === 0) continue;
    const triangle = [
      ['Vertices', [Float64Array.of(0, 0, 0, size, 0, 0, 0, size, 0)]],
      ['PolygonVertexIndex', [Int32Array.of(0, 1, -3)]],
    ];
    objects.push(['Geometry', [id + 1n, { type: 'Geometry', name: `geometry ${index}` }, 'Mesh'], triangle]);
    connections.push(['C', ['OO', id + 1n, id]]);
    if (!material) continue;
    objects.push([
      'Material',
      [id + 2n, { type: 'Material', name: material }, ''],
      [properties(['DiffuseColor', 'Color', 0, 0, 1])],
    ]);
    connections.push(['C', ['OO', id + 2n, id]]);
  }
  const settings = properties(
    ['UnitScaleFactor', 'double', centimetresPerUnit],
    ['UpAxis', 'int', { integer: upAxis }],
    ['FrontAxis', 'int', { integer: 3 - upAxis }],
    ['FrontAxisSign', 'int', { integer: upAxis === 1 ? 1 : -1 }],
  );
  return encodeBinaryFbx([
    ['GlobalSettings', [], [settings]],
    ['Objects', [], objects],
    ['Connections', [], connections],
  ]);
}

export const importer = (meshes, more = '') =>
  `ModelImporter:\n${more}  meshes:\n${Object.entries({ globalScale: 1, useFileScale: 1, ...meshes })
    .map(([key, value]) => `    ${key}: ${value}\n`)
    .join('')}`;

/** Loads a world. `drawn` has each drawn mesh's box in Unity's coordinates, and its materials. */
export async function loadWorld(path, options = {}) {
  const { value, warnings } = await standalone({}, async (context) => {
    const world = await load(path, options, context);
    return { world, stats: await describe(world) };
  });
  const { model, pieces } = value.world;
  const round = (number) => Math.round(number * 1e4) / 1e4 + 0;
  const drawn = model.nodes
    .filter(({ mesh, hidden }) => mesh !== undefined && !hidden)
    .map((node, index) => {
      const { min, max } = pieces[index];
      return {
        name: node.name,
        min: [-max[0], min[1], min[2]].map(round),
        max: [-min[0], max[1], max[2]].map(round),
        materials: node.materials.map((material) => model.materials[material]),
      };
    });
  return {
    ...value,
    warnings,
    drawn,
    names: drawn.map(({ name }) => name).sort(),
    boxes: drawn.map(({ min, max }) => [min, max]),
  };
}

export function loadScene(project, scene) {
  project.add('Scene.unity', String(scene));
  return loadWorld(sandbox(project.files).path('Assets/Scene.unity'));
}

export async function refusal(promise) {
  const error = await promise.then(
    () => null,
    (thrown) => thrown,
  );
  assert.is(error?.name, 'AssetError', error?.stack);
  return error;
}

/** A `.unitypackage` of the files that have a `.meta`. */
export async function unityPackage(files) {
  const tar = pack();
  for (const [path, content] of Object.entries(files)) {
    const meta = files[`${path}.meta`];
    if (!meta) continue;
    const guid = /guid: (\w+)/.exec(String(meta))[1];
    tar.entry({ name: `./${guid}/asset` }, Buffer.from(content));
    tar.entry({ name: `./${guid}/asset.meta` }, Buffer.from(meta));
    tar.entry({ name: `./${guid}/pathname` }, `${path}\n00`);
  }
  tar.finalize();
  const chunks = [];
  for await (const chunk of tar) chunks.push(chunk);
  return gzipSync(Buffer.concat(chunks));
}

/** The part of a picture that is mostly one primary colour, and where those pixels lie, from 0 to 1. */
export async function patchOf(png, color) {
  const { data, info } = await sharp(png).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const channel = ['red', 'green', 'blue'].indexOf(color);
  let [count, x, y] = [0, 0, 0];
  for (let at = 0; at < data.length; at += 3) {
    if (data[at + channel] < 2 * Math.max(data[at + ((channel + 1) % 3)], data[at + ((channel + 2) % 3)]) + 20)
      continue;
    count++;
    x += ((at / 3) % info.width) / info.width;
    y += at / data.length;
  }
  return { part: count / (data.length / 3), x: x / count, y: y / count };
}
