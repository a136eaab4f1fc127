import { AssetError } from '../../core/errors.ts';
import type { PlacedComponent } from '../../unity/project/component.ts';
import type { Rig } from './rig.ts';

/** Chains may overlap, so their total can grow with the square of the file. VRChat calls 257 Very Poor. */
const MOST_TRANSFORMS = 2_000_000;
const IGNORES_BRANCHES = 0;

/** VRChat turns Dynamic Bones into PhysBones as it loads an avatar, and ranks them so. */
const FIELDS = {
  physBone: { ignored: 'ignoreTransforms', colliders: 'colliders', tip: 'endpointPosition' },
  dynamicBone: { ignored: 'm_Exclusions', colliders: 'm_Colliders', tip: 'm_EndOffset' },
};

export interface Chain {
  name: string;
  transforms: number;
  collisionChecks: number;
}

function rootOf(bone: PlacedComponent): number | undefined {
  if (bone.type === 'dynamicBone') return bone.target('m_Root')?.object;
  return bone.target('rootTransform')?.object ?? bone.owner;
}

function chainOf(bone: PlacedComponent, roots: Set<number | undefined>, rig: Rig): Chain {
  const isPhysBone = bone.type === 'physBone';
  const fields = isPhysBone ? FIELDS.physBone : FIELDS.dynamicBone;
  const ignored = new Set(bone.elements(fields.ignored).map((path) => bone.target(path)?.object));
  const leavesOthers = isPhysBone && bone.number('ignoreOtherPhysBones', 1) !== 0;
  const hasTips = bone.number('m_EndLength') > 0 || [...'xyz'].some((axis) => bone.number(`${fields.tip}.${axis}`));
  const movesForks = bone.number('multiChildType') !== IGNORES_BRANCHES;

  const root = rootOf(bone);
  const chain = rig.has(root) ? [root] : [];
  // What collides is the stretch from a transform to its child, or to the tip that is added at an end.
  let stretches = 0;
  for (const object of chain) {
    const before = chain.length;
    for (const child of rig.children.get(object) ?? []) {
      if (!ignored.has(child) && !(leavesOthers && roots.has(child))) chain.push(child);
    }
    const below = chain.length - before;
    if (below === 1 || (below === 0 ? hasTips : movesForks)) stretches++;
  }
  const colliders = bone.elements(fields.colliders).flatMap((path) => {
    const { object, slot = -1 } = bone.target(path) ?? {};
    return rig.has(object) && rig.objects[object].components[slot] ? [`${object}/${slot}`] : [];
  });
  const { name } = rig.objects[bone.owner];
  return { name, transforms: chain.length, collisionChecks: stretches * new Set(colliders).size };
}

export function chainsOf(rig: Rig): Chain[] {
  const bones = rig.all('physBone', 'dynamicBone');
  const roots = new Set(bones.map(rootOf));
  let total = 0;
  return bones.map((bone) => {
    const chain = chainOf(bone, roots, rig);
    total += chain.transforms;
    if (total <= MOST_TRANSFORMS) return chain;
    throw new AssetError('too-many-objects', 'Its PhysBones move over 2,000,000 transforms in all. Remove some.');
  });
}
