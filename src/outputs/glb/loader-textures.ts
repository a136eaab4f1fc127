import { posix } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import { withForwardSlashes } from '../../core/paths.ts';
import { joinArrays } from '../../data/model/join-arrays.ts';
import type { ImageSource, Material, TextureUse } from '../../data/model/model.ts';
import { makeOpaque, pixelsOf, readsAlike, resized } from '../../export/pixels.ts';
import type { EncodedImage } from '../../formats/glb/textures.ts';
import { encodeBc7 } from '../../kernels/bc7.ts';
import type { RgbaImage } from '../../kernels/image.ts';
import type { GlbOptions } from './descriptor.ts';

/** So small a texture is a palette or pixel art, with more colours in a block than BC7 can keep. */
const PALETTE_TEXELS = 64 ** 2;

/** Raw texels do not compress, so a blank map would be megabytes to download. */
function withoutRepeats(image: RgbaImage): RgbaImage {
  const { pixels } = image;
  const isPlain = Buffer.compare(pixels.subarray(4), pixels.subarray(0, -4)) === 0;
  return isPlain ? { width: 1, height: 1, pixels: pixels.slice(0, 4) } : image;
}

async function gpuImage(image: RgbaImage, wanted: GlbOptions['textures'], context: ReadContext) {
  if (wanted === 'bc7' && image.width * image.height > PALETTE_TEXELS) {
    const [width, height] = [image.width, image.height].map((length) => Math.max(4, length - (length % 4)));
    const blocks = await resized(image, width, height);
    return { width, height, format: 'BC7', bytes: context.stage('encode', () => encodeBc7(blocks)) } as const;
  }
  // The loader refuses a height of 1.
  const copies = image.height === 1 ? [image.pixels, image.pixels] : [image.pixels];
  const bytes = joinArrays(Uint8Array, copies);
  return { width: image.width, height: image.height * copies.length, format: 'RGBA8', bytes } as const;
}

/** A model's images as raw texels, each made when a material first asks for it. */
export class LoaderTextures {
  readonly images = new Map<ImageSource, EncodedImage>();
  /** As colours, and as numbers. Null for one that cannot be read. */
  readonly #made = [0, 1].map(() => new Map<ImageSource, ImageSource | null>());
  readonly #showingAlpha: Set<ImageSource | undefined>;

  constructor(
    materials: Material[],
    private readonly side: number,
    private readonly format: GlbOptions['textures'],
    private readonly context: ReadContext,
  ) {
    this.#showingAlpha = new Set(
      materials.map(({ alphaMode, texture }) => (alphaMode === 'opaque' ? undefined : texture?.image)),
    );
  }

  /** The loader reads every map at the base colour's UVs, so one that lies otherwise is left out. */
  async add(
    use: TextureUse | undefined,
    base: TextureUse | undefined,
    linear = false,
  ): Promise<TextureUse | undefined> {
    if (!use || !readsAlike(use, base)) return undefined;
    const made = this.#made[Number(linear)];
    if (!made.has(use.image)) made.set(use.image, await this.#encode(use.image, linear));
    const image = made.get(use.image);
    return image ? { image, uvSet: 0, wrap: use.wrap, pixelated: use.pixelated } : undefined;
  }

  async #encode(source: ImageSource, linear: boolean): Promise<ImageSource | null> {
    const decoded = await pixelsOf(source, this.context, this.side);
    if (!decoded) return null;
    if (linear || !this.#showingAlpha.has(source)) makeOpaque(decoded);
    const { bytes, ...texels } = await gpuImage(withoutRepeats(decoded), this.format, this.context);
    const image = { names: source.names };
    const { name } = posix.parse(withForwardSlashes(source.names[0] ?? ''));
    this.images.set(image, { name, format: 'raw', bytes, texels: { ...texels, linear } });
    return image;
  }
}
