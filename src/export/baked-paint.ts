import { mat2d, vec2 } from 'gl-matrix';
import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import { srgbToLinear } from '../core/srgb.ts';
import type { Color, Material, Mesh, TextureUse } from '../data/model/model.ts';
import { modelOfMesh } from '../data/model/nodes.ts';
import type { Step } from '../data/model/shading.ts';
import { readImage } from '../files/images.ts';
import { readImageHeader } from '../formats/image/header.ts';
import { type RgbaImage, reduceImage } from '../kernels/image.ts';
import { dressGeometries } from '../preview/model/dress.ts';
import { mergeGeometry } from '../preview/model/merge.ts';
import { drawnTextures, lookUpTextures, surfaceOf } from '../preview/model/surface.ts';
import { orbitFrom, type Size } from '../render/camera.ts';
import type { GpuLine } from '../render/gpu/client.ts';
import { takePictures } from '../render/gpu/pictures.ts';
import { encodePixels, readsAlike } from './pixels.ts';

const RENDERER_SIDE = 4096;
const TO_WHITE: Step<TextureUse> = { kind: 'layer', blend: 'normal', color: [1, 1, 1, 1] };
const LINEAR_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => Math.round(srgbToLinear(byte / 255) * 255));

const mapsIn = (step: Step<TextureUse>): TextureUse[] =>
  drawnTextures(step).filter((use) => !lookUpTextures({ paint: [step] }).includes(use));

/** Whether a step comes out the same wherever a texel of the base texture is shown, and from any side. */
function liesOn(base: TextureUse | undefined, step: Step<TextureUse>): boolean {
  if (step.kind === 'shine' || (step.kind === 'layer' && (step.rim || step.mapping === 'matcap'))) return false;
  return mapsIn(step).every((use) => (base?.uvTransform ? readsAlike(use, base) : use.uvSet === (base?.uvSet ?? 0)));
}

/** That of the largest map, halved until it is within `side`. */
function sizeFor(maps: TextureUse[], side: number, context: ReadContext): Size {
  let size = { width: 1, height: 1 };
  for (const { image } of maps) {
    const found = readImage(image, context);
    const header = found && readImageHeader(found.bytes);
    if (header && header.width * header.height > size.width * size.height) size = header;
  }
  const shrink = 2 ** Math.max(0, Math.ceil(Math.log2(Math.max(size.width, size.height) / side)));
  return { width: Math.ceil(size.width / shrink), height: Math.ceil(size.height / shrink) };
}

/** A rectangle with a metre for each texel, which shows the base texture once. */
function canvasOf({ width, height }: Size, base: TextureUse | undefined): Mesh {
  const corners = [0, 1, 2, 3].map((corner): vec2 => [corner & 1, corner >> 1]);
  const undone = mat2d.invert([], base?.uvTransform ?? mat2d.create()) ?? mat2d.create();
  return {
    name: 'canvas',
    positions: Float32Array.from(corners.flatMap(([u, v]) => [(u - 0.5) * width, (v - 0.5) * height, 0])),
    uv0: Float32Array.from(corners.flatMap((corner) => [...vec2.transformMat2d([], corner, undone)])),
    indices: Uint32Array.of(0, 1, 3, 0, 3, 2),
    submeshes: [{ start: 0, count: 6 }],
    blendShapes: [],
  };
}

/** The material over black, texel for texel. */
async function draw(material: Material, size: Size, gpu: GpuLine, context: ReadContext): Promise<RgbaImage> {
  if (!gpu.gpuPort) throw new Error('A texture was to be painted by a task that has no line to the GPU process.');
  const model = { ...modelOfMesh('canvas', canvasOf(size, material.texture)), materials: [material] };
  model.nodes[0].materials = [0];
  const geometry = mergeGeometry(model);
  const scene = {
    meshes: await dressGeometries([geometry], () => 1, context),
    framing: { points: geometry.positions },
  };
  const camera = orbitFrom([0, 0, size.height / 2], [0, 0, 0], 90);
  const picture = await takePictures(gpu.gpuPort, scene, [camera], { ...size, background: '#000000' });
  gpu.gpuSpan(...picture.span);
  return reduceImage(picture, size.width, size.height);
}

/**
 * The material with its shader's changes of colour, further textures and alpha masks drawn into its base texture,
 * by the renderer that pictures use. A colour variant often differs from its original in nothing else.
 */
export async function withBakedPaint(
  material: Material,
  side: number,
  gpu: GpuLine,
  context: ReadContext,
): Promise<Material> {
  const { name, color, flatColor, texture: base, alphaMode } = material;
  const { retouch: allRetouch = [], paint: allPaint = [] } = surfaceOf(material).shading;
  const [retouch, paint] = [allRetouch, allPaint].map((steps) => steps.filter((step) => liesOn(base, step)));
  const leaveOut = (what: string): void =>
    context.warn('unbaked-layer', `The mesh outputs show "${name}" without ${what}`);
  if ([...allRetouch, ...allPaint].some((step) => !liesOn(base, step) && mapsIn(step).length > 0))
    leaveOut('the layers that do not follow its main texture. Bake them into that texture.');
  if (retouch.length + paint.length === 0) return material;

  const maps = [...(base ? [base] : []), ...[...retouch, ...paint].flatMap(mapsIn)];
  const size = sizeFor(maps, Math.min(side, RENDERER_SIDE), context);
  const flat: Material = { name, color, flatColor, texture: base, alphaMode: 'opaque', shading: { retouch, paint } };
  let image: RgbaImage;
  try {
    image = await context.stage('render', () => draw(flat, size, gpu, context));
    if (alphaMode !== 'opaque') {
      const veil: Material = { ...flat, alphaMode: 'blend', writesDepth: false };
      veil.shading = { retouch, paint, finish: [TO_WHITE] };
      const { pixels } = await context.stage('render', () => draw(veil, size, gpu, context));
      for (let at = 0; at < pixels.length; at += 4) image.pixels[at + 3] = LINEAR_BYTES[pixels[at]];
    }
  } catch (error) {
    if (!(error instanceof AssetError) || error.code !== 'no-adapter') throw error;
    leaveOut(`its colour changes and further textures, which need the GPU. ${error.message}`);
    return material;
  }

  const baked = { ...material, flatColor: undefined, shading: { ...material.shading, retouch: [], paint: [] } };
  if (image.pixels.length === 4) {
    const shown = [...image.pixels].map((byte, channel) => (channel < 3 ? srgbToLinear(byte / 255) : byte / 255));
    return { ...baked, color: shown as Color, texture: undefined };
  }
  const bytes = await context.stage('encode', () => encodePixels(image, 'png', alphaMode !== 'opaque'));
  const texture: TextureUse = { uvSet: 0, wrap: ['repeat', 'repeat'], ...base, image: { names: [name], bytes } };
  return { ...baked, color: [1, 1, 1, 1], texture };
}
