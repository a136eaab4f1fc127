import type { ReadContext } from '../../core/context.ts';
import { fold } from '../../core/paths.ts';
import { presetOf, type ShapeBind } from '../../data/model/character.ts';
import type { Model } from '../../data/model/model.ts';
import { noSuchName } from '../no-such-name.ts';
import type { PoseOptions } from '../options.ts';

/** The blend shapes that stand for VRM's presets in other models: VRoid's, MMD's and VRChat's. */
const USUAL_SHAPES = new Map([
  ['happy', ['Fcl_ALL_Joy', 'joy', 'smile', '笑い']],
  ['angry', ['Fcl_ALL_Angry', '怒り']],
  ['sad', ['Fcl_ALL_Sorrow', 'sorrow', '困る']],
  ['relaxed', ['Fcl_ALL_Fun', 'fun', 'なごみ']],
  ['surprised', ['Fcl_ALL_Surprised', 'びっくり']],
  ['blink', ['Fcl_EYE_Close', 'vrc.blink', 'まばたき']],
  ['blinkLeft', ['Fcl_EYE_Close_L', 'blink_l', 'eyeBlinkLeft', 'ウィンク２']],
  ['blinkRight', ['Fcl_EYE_Close_R', 'blink_r', 'eyeBlinkRight', 'ｳｨﾝｸ２右']],
  ['aa', ['Fcl_MTH_A', 'vrc.v_aa', 'あ']],
  ['ih', ['Fcl_MTH_I', 'vrc.v_ih', 'い']],
  ['ou', ['Fcl_MTH_U', 'vrc.v_ou', 'う']],
  ['ee', ['Fcl_MTH_E', 'vrc.v_e', 'え']],
  ['oh', ['Fcl_MTH_O', 'vrc.v_oh', 'お']],
  ['neutral', []],
]);

const shapesOf = ({ nodes, meshes }: Model): (ShapeBind & { name: string })[] =>
  nodes.flatMap(({ mesh }, node) =>
    (meshes[mesh ?? -1]?.blendShapes ?? []).map(({ name }, shape) => ({ node, shape, weight: 1, name })),
  );

/** The very name wins over another letter case, and that over a name with its deformer's in front. */
function shapesNamed(model: Model, wanted: string): ShapeBind[] {
  const tests = [
    (name: string) => name === wanted,
    (name: string) => fold(name) === fold(wanted),
    (name: string) => fold(name).endsWith(`.${fold(wanted)}`),
  ];
  const shapes = shapesOf(model);
  return tests.map((fits) => shapes.filter(({ name }) => fits(name))).find((found) => found.length > 0) ?? [];
}

function bindsOf(model: Model, name: string, context: ReadContext): ShapeBind[] {
  const preset = presetOf(name);
  const declared = [...(model.expressions ?? [])].find(([own]) => own === preset || fold(own) === fold(name))?.[1];
  if (declared?.length) return declared;
  const usual = USUAL_SHAPES.get(preset);
  const found = [name, ...(usual ? [preset, ...usual] : [])]
    .map((shape) => shapesNamed(model, shape))
    .find((binds) => binds.length > 0);
  if (found || preset === 'neutral') return found ?? [];
  if (!usual && !declared) {
    throw noSuchName('expression', name, [
      ...new Set([...(model.expressions?.keys() ?? []), ...shapesOf(model).map((shape) => shape.name)]),
    ]);
  }
  // One preset is often asked of a whole library, which should not fail for those that lack it.
  context.warn('no-expression', `It has no blend shape for "${name}", so its face is as saved. Name one of its own.`);
  return [];
}

/** The model with those blend shapes set. Several expressions that share a shape add up. */
export function withExpression(model: Model, option: PoseOptions['expression'], context: ReadContext): Model {
  if (option === undefined) return model;
  const isList = typeof option === 'string' || Array.isArray(option);
  const wanted = isList ? [option].flat().map((name): [string, number] => [name, 1]) : Object.entries(option);
  const nodes = [...model.nodes];
  const totals = new Map<string, number>();
  for (const [name, strength] of wanted) {
    for (const { node, shape, weight } of bindsOf(model, name, context)) {
      const { mesh, shapeWeights: saved } = nodes[node];
      const shapeWeights = (model.meshes[mesh ?? -1]?.blendShapes ?? []).map(
        (own, index) => saved?.[index] ?? own.weight,
      );
      if (shape >= shapeWeights.length) continue;
      shapeWeights[shape] = Math.min(1, (totals.get(`${node}/${shape}`) ?? 0) + weight * strength);
      totals.set(`${node}/${shape}`, shapeWeights[shape]);
      nodes[node] = { ...nodes[node], shapeWeights };
    }
  }
  return { ...model, nodes };
}
