import { mat2d } from 'gl-matrix';
import type { Material, TextureUse } from '../../../data/model/model.ts';
import { colorIn, emissionOf, type Look, scaled } from '../../../data/model/shader-values.ts';
import { type AlphaMask, type Band, edgeAt, type Layer } from '../../../data/model/shading.ts';
import type { Coverage } from '../shaders.ts';
import type { SavedValues } from '../values.ts';

export type Paint = Layer<TextureUse>;

/** Unity's `BlendMode`. */
const FACTORS = { zero: 0, one: 1, destinationColor: 2, sourceColor: 3, oneMinusSourceColor: 6 };
const COMPARISONS = { disabled: 0, lessOrEqual: 4, always: 8 };

/** In lilToon's order, which Poiyomi follows. */
export const BLENDS = ['normal', 'add', 'screen', 'multiply'] as const;
export const ALPHA_MODES: (AlphaMask<TextureUse>['mode'] | undefined)[] = [
  undefined,
  'replace',
  'multiply',
  'add',
  'subtract',
];

/** The items that are there, so that a list can be written with `condition && item`. */
export const present = <Item>(...items: (Item | false | undefined)[]): Item[] => items.filter(Boolean) as Item[];

/** What a material's blend factors do. Undefined where they do not blend. */
export function blendingOf(
  values: SavedValues,
  source = FACTORS.one,
  destination = FACTORS.zero,
): 'blend' | 'add' | 'multiply' | undefined {
  const from = values.number('_SrcBlend', source);
  const onto = values.number(values.shader.destinationBlend ?? '_DstBlend', destination);
  if (from === FACTORS.destinationColor || onto === FACTORS.sourceColor) return 'multiply';
  if (onto === FACTORS.one || onto === FACTORS.oneMinusSourceColor) return 'add';
  return onto === FACTORS.zero ? undefined : 'blend';
}

export const INVISIBLE: Look = { color: [0, 0, 0, 0], alphaMode: 'blend' };

export function covering(coverage: Exclude<Coverage, 'invisible'>): Pick<Look, 'alphaMode' | 'blend'> {
  return coverage === 'add' || coverage === 'multiply'
    ? { alphaMode: 'blend', blend: coverage }
    : { alphaMode: coverage };
}

/** Render states that pictures do not follow. */
export function undrawnStates(values: SavedValues, stencilTest: string): string[] {
  const { disabled, lessOrEqual, always } = COMPARISONS;
  return present(
    ![disabled, always].includes(values.number(stencilTest)) && 'stencil masks',
    values.number('_ZTest', lessOrEqual) > lessOrEqual && 'drawing through other surfaces',
  );
}

/** lilToon's and Poiyomi's UV tile discard. */
export function hiddenTilesOf(values: SavedValues): Pick<Look, 'hiddenTiles' | 'undrawn'> {
  let tiles = 0;
  for (let tile = 0; tile < 16; tile++) if (values.isOn(`_UDIMDiscardRow${tile >> 2}_${tile % 4}`)) tiles |= 1 << tile;
  const uvSet = values.number('_UDIMDiscardUV');
  if (tiles === 0) return {};
  return uvSet === 0 || uvSet === 1
    ? { hiddenTiles: { uvSet, tiles } }
    : { undrawn: ['UV tile discard by a third or fourth UV set'] };
}

/** The three shadows that lilToon and Poiyomi share, given each one's default colour, border and blur. */
export function shadowBands(
  values: SavedValues,
  defaults: [color: Material['color'], border: number, blur: number][],
  textureOf: (name: string) => TextureUse | undefined,
  use: Band<TextureUse>['use'],
): Band<TextureUse>[] {
  return defaults.flatMap(([fallback, border, blur], index) => {
    const prefix = `_Shadow${['', '2nd', '3rd'][index]}`;
    const color = colorIn(values, `${prefix}Color`, fallback);
    const edge = edgeAt(values.number(`${prefix}Border`, border), values.number(`${prefix}Blur`, blur));
    return index > 0 && color[3] === 0 ? [] : [{ color, edge, use, texture: textureOf(`${prefix}ColorTex`) }];
  });
}

/** lilToon's rim light, which Poiyomi offers too. */
export function lilRim(values: SavedValues, texture: TextureUse | undefined): Paint {
  return {
    kind: 'layer',
    blend: BLENDS[values.number('_RimBlendMode', 1)] ?? 'add',
    color: colorIn(values, '_RimColor', [0.66, 0.5, 0.48, 1]),
    texture,
    byAlbedo: values.number('_RimMainStrength'),
    byLight: values.number('_RimShadowMask', 0.5),
    rim: {
      power: values.number('_RimFresnelPower', 3.5),
      edge: edgeAt(values.number('_RimBorder', 0.5), values.number('_RimBlur', 0.65)),
    },
  };
}

/** The nearest that a colour and one texture come to a glowing layer, for exports. */
export function emissionFrom(layer: Paint | undefined, base: TextureUse | undefined): Look['emission'] {
  if (!layer) return undefined;
  const texture = layer.texture ?? layer.filter ?? layer.mask?.texture ?? (layer.byAlbedo ? base : undefined);
  return emissionOf(scaled(layer.color, layer.color[3]), texture);
}

/** A turn of UV space, in radians. */
export function turnAbout(u: number, v: number, angle: number): NonNullable<TextureUse['uvTransform']> {
  const turn = mat2d.fromTranslation([], [u, v]);
  mat2d.rotate(turn, turn, angle);
  return mat2d.translate(turn, turn, [-u, -v]) as NonNullable<TextureUse['uvTransform']>;
}

/** The hair's shadow on a face: a shell that darkens what lies behind it. */
export function fakeShadowLook(values: SavedValues): Look {
  return {
    color: colorIn(values, '_Color', [0.925, 0.7, 0.74, 1]),
    texture: values.texture('_MainTex'),
    vertexColors: 'ignored',
    ...covering('multiply'),
    cullsBack: true,
    unlit: true,
    undrawn: ["a fake shadow's shift and stencil"],
  };
}
