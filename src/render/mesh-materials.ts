import { cached } from '../core/cached.ts';
import type { Wrap } from '../data/model/material.ts';
import type { Toolkit, Uploads } from './layer.ts';
import type { Program } from './mesh-program.ts';
import type { SceneImage } from './mesh-scene.ts';

/** The spacing of dynamic offsets that every adapter accepts. */
const OFFSET_STEP = 256;
const ADDRESS_MODES: Record<Wrap, GPUAddressMode> = {
  repeat: 'repeat',
  clamp: 'clamp-to-edge',
  mirror: 'mirror-repeat',
};

/** Of a program's numbers and of its images. */
export function materialLayouts(toolkit: Toolkit, images: number): [GPUBindGroupLayout, GPUBindGroupLayout] {
  const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
  const pair = [
    { visibility, texture: {} },
    { visibility, sampler: {} },
  ];
  return [
    toolkit.once('mesh values', () => toolkit.layout({ visibility, buffer: { hasDynamicOffset: true } })),
    toolkit.once(`mesh images ${images}`, () => toolkit.layout(...Array.from({ length: images }, () => pair).flat())),
  ];
}

/** Every program's numbers in one buffer, and where each one's start. */
export function uploadValues(uploads: Uploads, programs: Program[]): { group: GPUBindGroup; offsets: number[] } {
  const most = programs.reduce((longest, { values }) => Math.max(longest, values.length), 0);
  const size = Math.ceil((most * 4) / OFFSET_STEP) * OFFSET_STEP;
  const floats = new Float32Array((programs.length * size) / 4);
  const offsets = programs.map(({ values }, index) => {
    floats.set(values, (index * size) / 4);
    return index * size;
  });
  const [layout] = materialLayouts(uploads.toolkit, 0);
  const group = uploads.toolkit.bindGroup(layout, { buffer: uploads.buffer(floats, GPUBufferUsage.UNIFORM), size });
  return { group, offsets };
}

/** For each scene, since its meshes may share textures. */
const uploaded = new WeakMap<Uploads, Map<Uint8Array, Map<GPUTextureFormat, GPUTextureView>>>();

function viewOf(uploads: Uploads, image: SceneImage): GPUTextureView {
  const byPixels = uploaded.get(uploads) ?? new Map();
  uploaded.set(uploads, byPixels);
  const format = image.linear ? 'rgba8unorm' : 'rgba8unorm-srgb';
  return cached(
    cached(byPixels, image.pixels, () => new Map()),
    format,
    () => uploads.image(image, format),
  );
}

export function bindImages(uploads: Uploads, images: SceneImage[]): GPUBindGroup {
  const { toolkit } = uploads;
  const resources = images.flatMap((image) => {
    const { wrap = ['repeat', 'repeat'], pixelated } = image;
    const sampler = toolkit.sampler({
      addressModeU: ADDRESS_MODES[wrap[0]],
      addressModeV: ADDRESS_MODES[wrap[1]],
      magFilter: pixelated ? 'nearest' : 'linear',
      minFilter: 'linear',
      // Unity's default. Blending two levels looks the same on avatars, and costs a software adapter more.
      mipmapFilter: 'nearest',
    });
    return [viewOf(uploads, image), sampler];
  });
  return toolkit.bindGroup(materialLayouts(toolkit, images.length)[1], ...resources);
}
