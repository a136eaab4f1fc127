import type { Outline } from '../data/model/shading.ts';
import type { Batch, SceneImage, SceneMaterial, SceneMesh } from './mesh-scene.ts';

/** From here up a blended fragment is drawn as solid, so that a body flagged as blended still hides its back. */
const SOLID_ALPHA = 0.98;
const FAINTEST_ALPHA = 1 / 512;
const NO_LIMIT = 1e9;

/** One drawing of a batch. */
export interface Coat {
  batch: Batch;
  /** The alphas that are drawn. Absent for all. */
  alphaRange?: [least: number, below: number];
  blend?: 'over' | 'add' | 'multiply';
  writesDepth: boolean;
  outline?: Outline<SceneImage>;
}

const opaqueArrays = new WeakMap<Uint8Array, boolean>();

function isOpaque(rgba: Uint8Array | undefined): boolean {
  if (!rgba) return true;
  if (!opaqueArrays.has(rgba)) {
    let at = 3;
    while (at < rgba.length && rgba[at] === 255) at += 4;
    opaqueArrays.set(rgba, at >= rgba.length);
  }
  return opaqueArrays.get(rgba) === true;
}

/** The one alpha that all of a surface has, or null where it varies. */
function evenAlpha({ color, texture, vertexColors, shading }: SceneMaterial, mesh: SceneMesh): number | null {
  const isMasked = shading?.paint?.some(({ kind }) => kind === 'alpha');
  return !isMasked && isOpaque(texture?.pixels) && isOpaque(vertexColors ? mesh.colors : undefined) ? color[3] : null;
}

/** The cheapest way to draw a surface: most materials that allow transparency have none. */
function surfaceCoats(batch: Batch, mesh: SceneMesh): Coat[] {
  const { alpha, blend, writesDepth, cutoff = alpha === 'cutout' ? 0.5 : 0 } = batch.material;
  const solid: Coat = { batch, writesDepth: true };
  if (alpha === 'opaque') return [solid];
  const even = evenAlpha(batch.material, mesh);
  if (alpha === 'cutout')
    return even !== null && even >= cutoff ? [solid] : [{ ...solid, alphaRange: [cutoff, NO_LIMIT] }];
  const least = Math.max(cutoff, FAINTEST_ALPHA);
  const veil: Coat = {
    batch,
    blend: blend ?? 'over',
    writesDepth: writesDepth ?? false,
    alphaRange: [least, NO_LIMIT],
  };
  if (blend || writesDepth !== undefined) return [veil];
  if (even !== null) return even >= SOLID_ALPHA ? [solid] : [veil];
  return [
    { ...solid, alphaRange: [SOLID_ALPHA, NO_LIMIT] },
    { ...veil, alphaRange: [least, SOLID_ALPHA] },
  ];
}

export function coatsOf(batch: Batch, mesh: SceneMesh): Coat[] {
  const coats = surfaceCoats(batch, mesh);
  const outline = batch.material.shading?.outline;
  return outline ? [...coats, ...coats.map((coat) => ({ ...coat, outline }))] : coats;
}

export function cullModeOf({ batch: { material }, outline }: Coat): GPUCullMode {
  return outline || material.backOnly ? 'front' : material.frontOnly ? 'back' : 'none';
}

/** How far an outline can stand from its surface, in the units of its width. */
export const widestOf = ({ width: { scale = 1, offset = 0 } }: Outline<SceneImage>): number =>
  Math.max(Math.abs(offset), Math.abs(scale + offset));
