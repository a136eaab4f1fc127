import { vec3 } from 'gl-matrix';
import type { Subject } from '../../capture/subject/subject.ts';
import { inUnity, levelMesh, levelTexture, TEXTURE_NAMES } from '../../capture/vrchat/assets.ts';
import { isPlace } from '../../capture/vrchat/cells.ts';
import type { MadeLevel } from '../../capture/vrchat/level.ts';
import { SHADERS } from '../../capture/vrchat/shaders.ts';
import type { OutputContext } from '../../core/context.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { settleAll } from '../../core/settle-all.ts';
import { shapeFloats, TEXTURE_PROPERTIES } from '../../formats/vrchat/material.ts';
import type { Platform } from '../../formats/vrchat/names.ts';
import type { LevelEntry, PlatformEntry } from '../../formats/vrchat/sidecar.ts';
import type { LodGroup } from '../../unity/write/components.ts';
import type { UnityFiles } from '../../unity/write/files.ts';
import { type PrefabObject, prefabAsset } from '../../unity/write/prefab.ts';
import type { Reference } from '../../unity/write/syntax.ts';

/** What both platforms' prefabs share. */
interface Setting {
  subject: Subject | null;
  collider: Reference | null;
}

const COLLIDER_ID = 1;
const levelId = (index: number): number => 1000 * (index + 1);

/** Just before the shader's own queue, so that a captured object is drawn after the captured room that it stands in. */
const PLACE_QUEUE = 2899;
/** A headset's picture is about this many pixels high, and a level serves until its splats are this many apart. */
const [SCREEN_PIXELS, SPLAT_PIXELS] = [2000, 4];

async function addLevel(
  files: UnityFiles,
  prefix: string,
  level: MadeLevel,
  { subject }: Setting,
  name: string,
): Promise<LevelEntry> {
  const present = TEXTURE_NAMES.flatMap((which) => {
    const data = level[which];
    return data ? [{ which, data, suffix: `${prefix}.${which}.asset` }] : [];
  });
  await settleAll([
    files.add(`${prefix}.mesh.asset`, levelMesh(files.objectName(`${prefix}.mesh.asset`), level)),
    ...present.map(({ which, data, suffix }) =>
      files.add(suffix, levelTexture(files.objectName(suffix), level, which, data)),
    ),
  ]);

  const { look, count, shDegree, antialiased, groupSize, axisCount } = level;
  const textures = Object.fromEntries(
    present.map(({ which, suffix }) => [TEXTURE_PROPERTIES[which], files.reference(suffix, 'texture')]),
  );
  const floats = shapeFloats(level);
  const material = {
    name: files.objectName(`${prefix}.mat`),
    shader: await files.addShader(SHADERS[look].name, SHADERS[look].text),
    keywords: [],
    renderQueue: look === 'gaussian' && subject && isPlace(subject) ? PLACE_QUEUE : -1,
    textures,
    floats: { ...floats, _Brightness: 1 },
    colors: {},
  };
  await files.addMaterial(`${prefix}.mat`, material, Object.keys({ ...textures, ...floats }));
  const fileNames = Object.fromEntries(present.map(({ which, suffix }) => [which, name + suffix]));
  return { look, count, shDegree, ...(antialiased && { antialiased }), groupSize, axisCount, ...fileNames };
}

function lodGroupOf(levels: MadeLevel[], { subject }: Setting): LodGroup {
  // One who stands in a place's scenery is still close to it.
  const { min, max } = inUnity(subject?.kind === 'object' ? subject.bounds : levels[0].bounds);
  const heightFor = (index: number): number =>
    index < levels.length ? Math.min(0.5 ** index, (SPLAT_PIXELS * Math.sqrt(levels[index].count)) / SCREEN_PIXELS) : 0;
  return {
    center: vec3.lerp([], min, max, 0.5) as Vec3,
    size: Math.max(...vec3.subtract([], max, min)),
    levels: levels.map((_, index) => ({ height: heightFor(index + 1), ids: [levelId(index)] })),
  };
}

/** Writes one platform's prefab, and all that it draws. */
export async function addPlatform(
  files: UnityFiles,
  platform: Platform,
  levels: MadeLevel[],
  setting: Setting,
  { name }: OutputContext,
): Promise<PlatformEntry> {
  const entries: LevelEntry[] = [];
  const children: PrefabObject[] = [];
  for (const [index, level] of levels.entries()) {
    const prefix = `.${platform}${index > 0 ? `.lod${index}` : ''}`;
    entries.push(await addLevel(files, prefix, level, setting, name));
    const mesh = files.reference(`${prefix}.mesh.asset`, 'mesh');
    const renderer = { mesh, materials: [files.reference(`${prefix}.mat`, 'material')], lit: false };
    children.push({ name: index > 0 ? `Splats LOD${index}` : 'Splats', id: levelId(index), renderer });
  }
  if (setting.collider) children.push({ name: 'Collider', id: COLLIDER_ID, collider: setting.collider });
  const suffix = `.${platform}.prefab`;
  const root = { name: files.objectName(suffix), ...(levels.length > 1 && { lodGroup: lodGroupOf(levels, setting) }) };
  await files.add(suffix, prefabAsset(root, children));
  return { platform, prefab: name + suffix, levels: entries };
}
