import { asColor, asOpacity } from '../splat-rows/columns.ts';
import type { PlyColumn } from './elements.ts';
import type { PlyElement, PlyProperty, PlyType } from './header.ts';

/** The number that means full strength, for a type that colours and opacities are stored in. */
const FULL: Partial<Record<PlyType, number>> = {
  char: 127,
  uchar: 255,
  short: 255,
  ushort: 65535,
  int: 255,
  uint: 255,
};

/** An element's single values, by name. */
export class Properties {
  readonly #byName: Map<string, PlyProperty>;

  constructor(element: PlyElement | undefined) {
    const single = element?.properties.filter(({ lengthType }) => !lengthType) ?? [];
    // CloudCompare puts "scalar_" before each name that it does not know, and 3dgsconverter "scal_".
    const plain = ({ name }: PlyProperty): string => name.toLowerCase().replace(/^(scalar_|scal_)+/, '');
    this.#byName = new Map(single.map((property) => [plain(property), property]));
  }

  get names(): string[] {
    return [...this.#byName.keys()];
  }

  /**
   * PLY has no type for half floats, so writers call them `ushort`. No whole number can be a size's logarithm or a
   * harmonic. Where sizes are halves, so is all else but a plain colour.
   */
  takeShortsForHalves(): void {
    const usesHalves = this.find([0], 'scale_0', 'scale_x')?.[0].property?.type === 'ushort';
    for (const [name, property] of this.#byName) {
      const isHalf = (usesHalves ? /^([xyz]$|scale_|rot_|f_|opacity|filter_3d$)/ : /^f_/).test(name);
      if (isHalf && property.type === 'ushort') property.type = 'half';
    }
  }

  /** The columns `targets` from the first set of names, apart by spaces, that is all there. */
  find(targets: number[], ...spellings: string[]): PlyColumn[] | undefined {
    return spellings
      .map((names) => names.split(' ').map((name, index) => ({ to: targets[index], property: this.#byName.get(name) })))
      .find((columns) => columns.every(({ property }) => property));
  }

  /** Colours that are stored as they look, and not as band 0 of the harmonics. */
  colors(targets: number[]): PlyColumn[] | undefined {
    const columns = this.find(targets, 'red green blue', 'r g b', 'diffuse_red diffuse_green diffuse_blue');
    return columns?.map((column) => ({ ...column, ...asColor(fullOf(column)) }));
  }

  /** `opacity` is a logit, unless it is unsigned. The others are fractions. With none, all is opaque. */
  opacity(to: number): PlyColumn {
    const [column] = this.find([to], 'opacity_linear', 'opacity', 'alpha', 'a') ?? [];
    if (!column) return { to, bias: 1, curve: 'logit' };
    const isLogit =
      /opacity$/i.test(column.property?.name ?? '') && !/^u(char|short)$/.test(column.property?.type ?? '');
    return isLogit ? column : { ...column, ...asOpacity(fullOf(column)) };
  }
}

const fullOf = ({ property }: PlyColumn): number => (property && FULL[property.type]) ?? 1;
