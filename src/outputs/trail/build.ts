import { vec3 } from 'gl-matrix';
import type { OutputContext } from '../../core/context.ts';
import type { Bounds } from '../../core/geometry.ts';
import { groupByInk, type InkGroup } from '../../data/trail/inks.ts';
import {
  MAX_SHORT_SEGMENTS,
  SEGMENT_INDICES,
  SEGMENT_VERTICES,
  segmentBounds,
  TrailMesh,
} from '../../data/trail/mesh.ts';
import type { TrailSource } from '../../files/load-trail.ts';
import { UnityFiles } from '../../unity/write/files.ts';
import type { Material } from '../../unity/write/material.ts';
import { meshAsset, type Submesh } from '../../unity/write/mesh.ts';
import { prefabAsset } from '../../unity/write/prefab.ts';
import { MAIN_FILE_IDS, type Reference } from '../../unity/write/syntax.ts';
import type { TrailOutputOptions } from './descriptor.ts';
import { identityOf, materialSuffixes } from './material-names.ts';

const MESH = '.mesh.asset';
/** `Custom/VRCMarker/Trail Renderer`, and the queue of VRCMarker's own material. */
const SHADER: Reference = { fileID: MAIN_FILE_IDS.shader, guid: 'af0dc8b09e160004385a14f815a3aa3c', type: 3 };
const RENDER_QUEUE = 2450;
/** The corners of a disc's triangle are two radii from its centre. */
const PADDING_RADII = 2;

function materialOf(name: string, { color: [red, green, blue], radius }: InkGroup, emission: number): Material {
  return {
    name,
    shader: SHADER,
    keywords: [],
    renderQueue: RENDER_QUEUE,
    textures: {},
    floats: { _Scale: radius },
    colors: { _Color: [red * emission, green * emission, blue * emission, 1] },
  };
}

/** An empty drawing gets one empty submesh, as a new Mesh has in Unity. */
function submeshesOf(points: Float32Array, groups: InkGroup[]): Submesh[] {
  let end = 0;
  return (groups.length > 0 ? groups : [{ segments: new Uint32Array(), radius: 0 }]).map(({ segments, radius }) => {
    end += segments.length;
    return {
      topology: 'triangles',
      indexCount: segments.length * SEGMENT_INDICES,
      firstVertex: (end - segments.length) * SEGMENT_VERTICES,
      vertexCount: segments.length * SEGMENT_VERTICES,
      bounds: segmentBounds(points, segments, radius * PADDING_RADII),
    };
  });
}

function boundsAround(submeshes: Submesh[]): Bounds {
  const bounds = structuredClone(submeshes[0].bounds);
  for (const { min, max } of submeshes.map((submesh) => submesh.bounds)) {
    vec3.min(bounds.min, bounds.min, min);
    vec3.max(bounds.max, bounds.max, max);
  }
  return bounds;
}

export async function build(
  { trail }: TrailSource,
  options: TrailOutputOptions,
  context: OutputContext,
): Promise<void> {
  const { groups, segments, wanted } = context.stage('sort', () =>
    groupByInk(trail, options.bands, options.maxMaterials),
  );
  if (wanted > groups.length) {
    context.warn(
      'materials-merged',
      `Its ${wanted} colours and widths were merged into ${groups.length} materials. Raise \`maxMaterials\` to keep more.`,
    );
  }
  const files = await UnityFiles.open(context, options);
  const submeshes = submeshesOf(trail.points, groups);
  const indexBytes = segments.length <= MAX_SHORT_SEGMENTS ? 2 : 4;
  using mesh = new TrailMesh(trail.points, segments);
  const asset = meshAsset({
    name: files.objectName(MESH),
    vertices: mesh.vertices(),
    normals: true,
    indices: mesh.indices(indexBytes),
    indexBytes,
    submeshes,
    bounds: boundsAround(submeshes),
  });
  await context.stage('encode', () => files.add(MESH, asset));

  const identities = groups.map((group) => identityOf(group, trail.points));
  const suffixes = materialSuffixes(identities, files, trail.emission);
  for (const [index, suffix] of suffixes.entries()) {
    const material = materialOf(files.objectName(suffix), groups[index], trail.emission);
    await files.addMaterial(suffix, { ...material, identity: identities[index] }, []);
  }
  const materials = suffixes.map((suffix) => files.reference(suffix, 'material'));
  const renderer = { mesh: files.reference(MESH, 'mesh'), materials, lit: false };
  files.recallPrefab('.prefab', () => {
    const earlier = files.earlierMaterials.map(([suffix]) => files.reference(suffix, 'material'));
    return { root: { name: context.name, renderer: { ...renderer, materials: earlier } }, children: [] };
  });
  await files.add('.prefab', prefabAsset({ name: context.name, renderer }));
  await files.finish();
  context.addStats({ materials: groups.length });
}
