import { basename } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import type { Diagnostic } from '../core/errors.ts';
import type { Stats } from '../core/stats.ts';
import type { About } from '../data/model/character.ts';
import type { Model } from '../data/model/model.ts';
import { importSettingsOf } from '../unity/project/import-settings.ts';
import { materialsOf } from './materials.ts';
import { type Limit, type Platform, type Rank, type RankedFigures, rankOn } from './rank.ts';
import { blockersOn, type Evidence } from './ranking/blockers.ts';
import { notesOn } from './ranking/notes.ts';
import { measureBounds, sizeOf, uprightSize, withOrigin } from './ranking/size.ts';
import { measureTextures } from './ranking/texture-memory.ts';
import { bonesOf } from './skeleton.ts';
import type { ModelSource } from './source.ts';

export interface RankStats extends Record<Platform, Rank>, Record<`${Platform}LimitedBy`, string[]> {
  estimate: true;
  limits: Record<Platform, Limit[]>;
  notes: Diagnostic[];
}

export interface ModelStats extends Stats, Omit<RankedFigures, 'bounds'> {
  rank: RankStats;
  blockers: Record<Platform, Diagnostic[]>;
  about?: About;
}

/** A top node that no skin uses, such as 3ds Max's `Bip01`, only holds the skeleton. */
function countBones(model: Model): number {
  const nodes = model.nodes.map((node) => (node.parent < 0 ? { ...node, bone: false } : node));
  return bonesOf({ ...model, nodes }).size;
}

/** The faults in a bare model's own `.meta`. */
async function importFaults(
  { path, model }: ModelSource,
  context: ReadContext,
): Promise<Pick<Evidence, 'unreadable' | 'calculatedNormals'>> {
  const settings = await importSettingsOf(path, context);
  const hasShapes = model.meshes.some(({ blendShapes }) => blendShapes.length > 0);
  return {
    unreadable: settings?.isReadable === false ? [basename(path)] : [],
    calculatedNormals: hasShapes && settings?.calculatesShapeNormals ? [basename(path)] : [],
  };
}

export async function describeModel(source: ModelSource, context: ReadContext): Promise<ModelStats> {
  const { model, unturned, census } = source;
  const renderers = model.nodes.flatMap((node, index) =>
    node.mesh === undefined ? [] : [{ node, index, mesh: model.meshes[node.mesh] }],
  );
  const total = (count: (renderer: (typeof renderers)[number]) => number): number =>
    renderers.reduce((sum, renderer) => sum + count(renderer), 0);
  const used = new Set(renderers.flatMap(({ node }) => node.materials));
  const drawn = (await materialsOf(source, context)).filter((_, index) => used.has(index));
  const materials = [...new Set([...drawn, ...(census?.otherMaterials ?? [])])];
  const { measured: textures, unmeasured } = await measureTextures(materials, context);
  const memoryOn = (platform: Platform): number => textures.reduce((sum, texture) => sum + texture[platform].bytes, 0);

  const bounds = measureBounds(unturned);
  const standing = uprightSize(model, unturned, bounds);
  const size = census
    ? sizeOf(withOrigin(census.boxes.size > 0 ? measureBounds(unturned, census.boxes) : bounds))
    : standing;

  // Unity gives a mesh with blend shapes a skinned renderer too.
  const skinnedMeshes = total(({ node, mesh }) => (node.skin || mesh.blendShapes.length > 0 ? 1 : 0));
  const figures = {
    triangles: total(({ mesh, index }) => (census?.coarser.has(index) ? 0 : mesh.indices.length / 3)),
    materialSlots: total(({ mesh }) => mesh.submeshes.length) + (census?.otherSlots ?? 0),
    skinnedMeshes,
    basicMeshes: renderers.length - skinnedMeshes,
    bones: countBones(model),
    textureMemory: memoryOn('pc'),
    ...census?.figures,
  };
  const pc = rankOn('pc', { ...figures, bounds: size });
  const mobile = rankOn('mobile', { ...figures, bounds: size, textureMemory: memoryOn('mobile') });
  const { unreadable, calculatedNormals } = census ?? (await importFaults(source, context));
  const evidence = { census, materials, textures, unreadable, calculatedNormals };
  return {
    kind: 'model',
    format: model.format,
    ...(model.about && { about: model.about }),
    humanoid: source.figure.humanoid !== null,
    height: standing[1],
    vertices: total(({ mesh }) => mesh.positions.length / 3),
    meshes: renderers.length,
    materials: materials.length,
    textures: textures.length + unmeasured.length,
    blendShapes: total(({ mesh }) => mesh.blendShapes.length),
    ...figures,
    mobileTextureMemory: memoryOn('mobile'),
    bounds,
    rankedSize: size,
    rank: {
      pc: pc.rank,
      mobile: mobile.rank,
      estimate: true,
      pcLimitedBy: pc.limits.map(({ statistic }) => statistic),
      mobileLimitedBy: mobile.limits.map(({ statistic }) => statistic),
      limits: { pc: pc.limits, mobile: mobile.limits },
      notes: notesOn(census, unmeasured),
    },
    blockers: { pc: blockersOn('pc', evidence), mobile: blockersOn('mobile', evidence) },
  };
}
