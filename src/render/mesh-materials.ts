import { mat4 } from 'gl-matrix';
import type { Toolkit, Uploads } from './layer.ts';
import type { Batch, SceneMaterial, SceneMesh, SceneTexture, Wrap } from './scene.ts';

/** The spacing of dynamic offsets that every adapter accepts. */
export const MATERIAL_STRIDE = 256;
const MATERIAL_BYTES = 128;
/** From here up a blended fragment is drawn as solid, so that a body flagged as blended still hides its back. */
const SOLID_ALPHA = 0.98;
const FAINTEST_ALPHA = 1 / 512;
const NO_LIMIT = 1e9;
const WHITE: SceneTexture = { width: 1, height: 1, pixels: Uint8Array.of(255, 255, 255, 255) };
const ADDRESS_MODES: Record<Wrap, GPUAddressMode> = {
  repeat: 'repeat',
  clamp: 'clamp-to-edge',
  mirror: 'mirror-repeat',
};

/** One drawing of a batch. */
export interface Coat {
  batch: Batch;
  /** The alphas that are drawn, or null for all. */
  alphaRange: [least: number, below: number] | null;
  blended: boolean;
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

/** The cheapest way to draw a batch: most materials that allow transparency have none. */
export function coatsOf(batch: Batch, mesh: SceneMesh): Coat[] {
  const { alpha, color, cutoff = 0.5, texture, vertexColors } = batch.material;
  const plain: Coat = { batch, alphaRange: null, blended: false };
  if (alpha === 'opaque') return [plain];
  const even = isOpaque(texture?.pixels) && isOpaque(vertexColors ? mesh.colors : undefined);
  const solidFrom = alpha === 'cutout' ? cutoff : SOLID_ALPHA;
  if (even && color[3] >= solidFrom) return [plain];
  const coats: Coat[] = [];
  if (color[3] >= solidFrom) coats.push({ batch, alphaRange: [solidFrom, NO_LIMIT], blended: false });
  if (alpha === 'blend') coats.push({ batch, alphaRange: [FAINTEST_ALPHA, solidFrom], blended: true });
  return coats;
}

export function materialLayouts(toolkit: Toolkit): [uniforms: GPUBindGroupLayout, texture: GPUBindGroupLayout] {
  const { VERTEX, FRAGMENT } = GPUShaderStage;
  return toolkit.once('mesh layouts', () => [
    toolkit.layout({ visibility: VERTEX | FRAGMENT, buffer: { hasDynamicOffset: true } }),
    toolkit.layout({ visibility: FRAGMENT, texture: {} }, { visibility: FRAGMENT, sampler: {} }),
  ]);
}

/** The `Material` of mesh.wgsl for each coat, `MATERIAL_STRIDE` apart. */
export function uploadUniforms(uploads: Uploads, mesh: SceneMesh, coats: Coat[]): GPUBindGroup {
  const floats = new Float32Array((coats.length * MATERIAL_STRIDE) / 4);
  for (const [index, { batch, alphaRange }] of coats.entries()) {
    const { color, uvTransform = [1, 0, 0, 1, 0, 0], vertexColors, unlit } = batch.material;
    const flags = [vertexColors && mesh.colors ? 1 : 0, unlit ? 1 : 0];
    const fields = [
      ...(mesh.transform ?? mat4.create()),
      ...color,
      ...uvTransform,
      ...(alphaRange ?? [0, 0]),
      ...flags,
    ];
    floats.set(fields, (index * MATERIAL_STRIDE) / 4);
  }
  const resource = { buffer: uploads.buffer(floats, GPUBufferUsage.UNIFORM), size: MATERIAL_BYTES };
  const [layout] = materialLayouts(uploads.toolkit);
  return uploads.toolkit.bindGroup(layout, resource);
}

/** Gives each material's texture and sampler as a bind group, uploading each texture once. */
export function textureBinder(uploads: Uploads): (material: SceneMaterial) => GPUBindGroup {
  const { toolkit } = uploads;
  const uploaded = new Map<Uint8Array, { view: GPUTextureView; groups: Record<string, GPUBindGroup> }>();
  return ({ texture = WHITE, wrap = ['repeat', 'repeat'] }) => {
    const entry = uploaded.get(texture.pixels) ?? { view: uploads.image(texture), groups: {} };
    uploaded.set(texture.pixels, entry);
    entry.groups[`${wrap}`] ??= toolkit.bindGroup(
      materialLayouts(toolkit)[1],
      entry.view,
      toolkit.sampler({
        addressModeU: ADDRESS_MODES[wrap[0]],
        addressModeV: ADDRESS_MODES[wrap[1]],
        magFilter: 'linear',
        minFilter: 'linear',
        // Unity's default. Blending two levels looks the same on avatars, and costs a software adapter more.
        mipmapFilter: 'nearest',
      }),
    );
    return entry.groups[`${wrap}`];
  };
}
