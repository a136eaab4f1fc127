import { cached } from '../core/cached.ts';
import type { Amount } from '../data/model/shading.ts';
import type { SceneImage, SceneMesh } from './mesh-scene.ts';

export type Attribute = 'positions' | 'normals' | 'uvs' | 'secondUvs' | 'colors';

const CHANNELS = 'rgba';
/** Always the finer of two mipmaps: the coarser blurs a face whose UVs are stretched one way. */
const SHARPER = -0.5;

/** Whether one binding serves both. */
const readsAlike = (first: SceneImage, second: SceneImage): boolean =>
  first.pixels === second.pixels &&
  `${first.wrap} ${first.linear} ${first.pixelated}` === `${second.wrap} ${second.linear} ${second.pixelated}`;

/**
 * Collects a shader's lines and all that they read. Numbers go to a uniform and never into the text, so
 * materials that differ only in them share a pipeline.
 */
export class ShaderWriter {
  readonly values: number[] = [];
  readonly images: SceneImage[] = [];
  readonly attributes = new Set<Attribute>(['positions']);
  /** What the vertex stage hands on: each one's type and expression, by name. */
  readonly varyings = new Map<string, [type: string, value: string]>();
  readonly lines: string[] = [];
  readonly #named = new Map<string, string>();
  readonly #uvs = new Map<string, string>();

  constructor(private readonly mesh: SceneMesh) {}

  /** Up to four numbers, as a `vec4f`. */
  vector(...numbers: number[]): string {
    const at = this.values.length / 4;
    for (let part = 0; part < 4; part++) this.values.push(numbers[part] ?? 0);
    return `material[${at}]`;
  }

  number(value: number): string {
    return `${this.vector(value)}.x`;
  }

  /** Gives a value a name, so that it is worked out once. */
  let(value: string): string {
    return cached(this.#named, value, () => {
      const name = `value${this.#named.size}`;
      this.lines.push(`let ${name} = ${value};`);
      return name;
    });
  }

  attribute(name: Attribute): string {
    this.attributes.add(name);
    return `in.${name}`;
  }

  varying(name: string, type: string, value: string): string {
    this.varyings.set(name, [type, value]);
    return `in.${name}`;
  }

  #uvSet({ uvSet }: Pick<SceneImage, 'uvSet'>): string {
    if (uvSet === 1 && this.mesh.secondUvs) return this.attribute('secondUvs');
    return this.mesh.uvs ? this.attribute('uvs') : 'vec2f()';
  }

  moveUv(uv: string, { uvTransform }: SceneImage): string {
    if (!uvTransform) return uv;
    return `moveUv(${uv}, ${this.vector(...uvTransform)}, ${this.vector(...uvTransform.slice(4))})`;
  }

  /** A set of coordinates as the fragment stage gets it. */
  plainUv(image: SceneImage): string {
    const set = this.#uvSet(image);
    return this.varying(set === 'in.secondUvs' ? 'secondUv' : 'uv', 'vec2f', set);
  }

  uv(image: SceneImage): string {
    return cached(this.#uvs, `${image.uvSet ?? 0} ${image.uvTransform}`, () =>
      this.let(this.moveUv(this.plainUv(image), image)),
    );
  }

  #binding(image: SceneImage): string {
    const known = this.images.findIndex((other) => readsAlike(other, image));
    const index = known < 0 ? this.images.push(image) - 1 : known;
    return `image${index}, sampler${index}`;
  }

  texel(image: SceneImage, uv = this.uv(image)): string {
    return this.let(`textureSampleBias(${this.#binding(image)}, ${uv}, ${SHARPER})`);
  }

  /** For ramps, which are read at full size wherever they lie. */
  lookUp(image: SceneImage, uv: string): string {
    return `textureSampleLevel(${this.#binding(image)}, ${uv}, 0.0)`;
  }

  vertexTexel(image: SceneImage): string {
    return this.lookUp(image, this.moveUv(this.#uvSet(image), image));
  }

  amount({ texture, channel = 0, scale = 1, offset = 0 }: Amount<SceneImage>, read = this.texel): string {
    if (!texture) return this.number(scale + offset);
    const line = this.vector(scale, offset);
    return `(${read.call(this, texture)}.${CHANNELS[channel] ?? 'r'} * ${line}.x + ${line}.y)`;
  }
}
