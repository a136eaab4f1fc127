import { type Clip, type Clips, keysAround } from '../../data/model/character.ts';
import { placeNodes } from './hierarchy.ts';
import { openFbx } from './index.ts';
import { type FbxObject, readScene } from './objects.ts';
import { axesMatrix, metresPerUnit } from './transforms.ts';

const ANIMATION = ['AnimationStack', 'AnimationLayer', 'AnimationCurveNode', 'AnimationCurve'];
const TICKS_PER_SECOND = 46_186_158_000;
const CHANNELS = ['d|X', 'd|Y', 'd|Z'];

/** Exporters bake a key for every frame, so a straight line between keys is close enough. */
function valueAt({ element }: FbxObject, time: number, isAngle: boolean): number | undefined {
  const values = element.doublesOf('KeyValueFloat');
  const [before, after, part] = keysAround(element.doublesOf('KeyTime'), time);
  const step = values[after] - values[before];
  // An angle that wraps round between two keys does not pass through those between.
  const value = values[before] + step * (isAngle && Math.abs(step) > 90 ? Math.round(part) : part);
  return Number.isFinite(value) ? value : undefined;
}

/** The animations of an FBX of version 7 or later. Only the first layer of each is read. */
export function decodeFbxClips(bytes: Uint8Array): Clips {
  const scene = readScene(openFbx(bytes), ANIMATION);
  const [root, unit] = [axesMatrix(scene.settings), metresPerUnit(scene.settings)];
  const placed = placeNodes(scene, root, unit);
  const nodes = [...placed.values()].map(({ node }) => node);

  function clipOf(stack: FbxObject): Clip[] {
    const channels = new Set(stack.attached('AnimationLayer')[0]?.attached('AnimationCurveNode'));
    if (![...channels].some(({ links }) => links.length > 0)) return [];
    const worldsAt: Clip['worldsAt'] = (seconds) => {
      const time = stack.properties.number('LocalStart', 0) + seconds * TICKS_PER_SECOND;
      for (const { links, properties } of placed.keys()) {
        for (const { object, property } of links.filter((link) => channels.has(link.object))) {
          const saved = properties.vector(property, property === 'Lcl Scaling' ? 1 : 0);
          const values = CHANNELS.map((channel, axis) => {
            const curve = object.links.find((link) => link.property === channel)?.object;
            return (
              (curve && valueAt(curve, time, property === 'Lcl Rotation')) ??
              object.properties.number(channel, saved[axis])
            );
          });
          properties.set(property, values);
        }
      }
      return [...placeNodes(scene, root, unit).values()].map(({ node }) => node.world);
    };
    return [{ name: stack.name, worldsAt }];
  }

  return {
    skeleton: { format: 'fbx', nodes, meshes: [], materials: [], root, metresPerUnit: unit },
    clips: scene.objects.filter(({ element }) => element.name === 'AnimationStack').flatMap(clipOf),
  };
}
