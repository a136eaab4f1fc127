import { quat, vec3 } from 'gl-matrix';
import { properties } from '../../src/cli/samples/fbx-writer.ts';
import { gltf } from './support.ts';

const BOX_FACES = [
  0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
];
const FINGERS = ['Thumb', 'Index', 'Middle', 'Ring', 'Pinky'];

/** Bones as `{ name, parent, at, to, radius }`: each has a box from `at` to `to`. Names are Mixamo's. */
export function manikinBones({ droop = 0, hipRadius = 0.14 } = {}) {
  const bones = [];
  const add = (name, parent, at, to, radius) => bones.push({ name, parent, at, to, radius });
  add('Hips', '', [0, 0.95, 0], [0, 0.7, 0], hipRadius);
  add('Spine', 'Hips', [0, 1, 0], [0, 1.2, 0], 0.13);
  add('Spine1', 'Spine', [0, 1.2, 0], [0, 1.42, 0], 0.14);
  add('Neck', 'Spine1', [0, 1.42, 0], [0, 1.5, 0], 0.04);
  add('Head', 'Neck', [0, 1.5, 0], [0, 1.72, 0], 0.1);
  for (const [side, x] of [
    ['Left', 1],
    ['Right', -1],
  ]) {
    const out = (distance, z = 0) => [x * (0.18 + distance * Math.cos(droop)), 1.38 - distance * Math.sin(droop), z];
    add(`${side}Shoulder`, 'Spine1', [0.04 * x, 1.38, 0], out(0), 0.03);
    add(`${side}Arm`, `${side}Shoulder`, out(0), out(0.27), 0.035);
    add(`${side}ForeArm`, `${side}Arm`, out(0.27), out(0.52), 0.03);
    add(`${side}Hand`, `${side}ForeArm`, out(0.52), out(0.6), 0.03);
    for (const [index, finger] of FINGERS.entries()) {
      const place = (joint) => out((index ? 0.6 : 0.54) + joint * 0.025, 0.05 - index * 0.02);
      const name = (joint) => `${side}Hand${joint ? finger + joint : ''}`;
      for (const joint of [1, 2, 3]) add(name(joint), name(joint - 1), place(joint - 1), place(joint), 0.007);
    }
    add(`${side}UpLeg`, 'Hips', [0.08 * x, 0.9, 0], [0.08 * x, 0.5, 0], 0.06);
    add(`${side}Leg`, `${side}UpLeg`, [0.08 * x, 0.5, 0], [0.08 * x, 0.08, 0], 0.05);
    add(`${side}Foot`, `${side}Leg`, [0.08 * x, 0.08, 0], [0.08 * x, 0, 0], 0.05);
    add(`${side}ToeBase`, `${side}Foot`, [0.08 * x, 0.04, 0.12], [0.08 * x, 0, 0.12], 0.05);
  }
  return bones;
}

function boxOf({ at, to, radius }) {
  const side = vec3.normalize([], vec3.cross([], vec3.subtract([], to, at), [0, 0, 1]));
  const corner = (bits) => vec3.scaleAndAdd([], bits & 2 ? to : at, side, bits & 1 ? radius : -radius);
  return [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bits) => vec3.add([], corner(bits), [0, 0, bits & 4 ? radius : -radius]));
}

const offsetOf = (bones, { at, parent }) =>
  vec3.subtract([], at, bones.find(({ name }) => name === parent)?.at ?? [0, 0, 0]);

/**
 * A skinned glTF in which bone n has the vertices from 8 n on. `turns` gives a clip of one second that turns bones
 * by those degrees. Its one blend shape, `Smile`, lifts everything by 0.1.
 */
export function manikin(bones = manikinBones(), { turns, rename = (name) => name, more = {} } = {}) {
  return gltf((add) => {
    const indexOf = (wanted) => bones.findIndex(({ name }) => name === wanted);
    const nodes = bones.map((bone) => ({
      name: rename(bone.name, indexOf(bone.name)),
      translation: offsetOf(bones, bone),
      children: bones.filter(({ parent }) => parent === bone.name).map(({ name }) => indexOf(name)),
    }));
    const eachVertex = (values) => bones.flatMap((_, bone) => Array(8).fill(values(bone)).flat());
    const primitive = {
      attributes: {
        POSITION: add(bones.flatMap(boxOf), 3),
        JOINTS_0: add(Uint16Array.from(eachVertex((bone) => [bone, 0, 0, 0])), 4),
        WEIGHTS_0: add(
          eachVertex(() => [1, 0, 0, 0]),
          4,
        ),
      },
      indices: add(Uint16Array.from(bones.flatMap((_, bone) => BOX_FACES.map((corner) => bone * 8 + corner))), 1),
      targets: [
        {
          POSITION: add(
            eachVertex(() => [0, 0.1, 0]),
            3,
          ),
        },
      ],
    };
    const binds = bones.flatMap(({ at }) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...vec3.negate([], at), 1]);
    const tracks = Object.entries(turns ?? {});
    const clip = {
      name: 'Wave',
      channels: tracks.map(([name], sampler) => ({ sampler, target: { node: indexOf(name), path: 'rotation' } })),
      samplers: tracks.map(([, degrees]) => ({
        input: add([0, 1], 1),
        output: add([0, 0, 0, 1, ...quat.fromEuler([], ...degrees)], 4),
      })),
    };
    return {
      nodes: [...nodes, { name: 'Body', mesh: 0, skin: 0 }],
      meshes: [{ primitives: [primitive], extras: { targetNames: ['Smile'] } }],
      skins: [{ joints: [...bones.keys()], inverseBindMatrices: add(binds, 16) }],
      animations: turns && [clip],
      ...more,
    };
  });
}

/** A skeleton without a mesh, as Mixamo gives it, whose clip turns one bone about Z over a second. */
export function fbxClip(bones, turned, angle) {
  const idOf = (wanted) => BigInt(bones.findIndex(({ name }) => name === wanted) + 1);
  const object = (type, id, name, children = []) => [type, [id, { type, name }, 'LimbNode'], children];
  const keys = [
    ['KeyTime', [BigInt64Array.of(0n, 46_186_158_000n)]],
    ['KeyValueFloat', [Float64Array.of(0, angle)]],
  ];
  const place = (bone) => [
    properties(['Lcl Translation', 'Lcl Translation', ...offsetOf(bones, bone).map((metres) => metres * 100)]),
  ];
  const links = [
    ['OO', 901n, 900n],
    ['OO', 902n, 901n],
    ['OP', 902n, idOf(turned), 'Lcl Rotation'],
    ['OP', 903n, 902n, 'd|Z'],
  ];
  return [
    [
      'Objects',
      [],
      [
        ...bones.map((bone) => object('Model', idOf(bone.name), `mixamorig:${bone.name}`, place(bone))),
        object('AnimationStack', 899n, 'Take 001'),
        object('AnimationStack', 900n, 'mixamo.com'),
        object('AnimationLayer', 901n, 'Layer0'),
        object('AnimationCurveNode', 902n, 'R'),
        object('AnimationCurve', 903n, '', keys),
      ],
    ],
    [
      'Connections',
      [],
      [...bones.map(({ name, parent }) => ['OO', idOf(name), idOf(parent)]), ...links].map((values) => ['C', values]),
    ],
  ];
}
