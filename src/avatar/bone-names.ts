import type { Skeleton } from './skeleton.ts';

/** Node indices by Unity's names for a humanoid's bones: `hips`, `leftFoot`, `rightIndexProximal`. */
export type HumanoidMap = Record<string, number | undefined>;

export const SIDES = ['left', 'right'] as const;

const SIDE_WORDS = {
  left: /^(l|lf|lft|left|g|gauche|links|izq|izquierd[oa]|sx|hidari|左|왼|왼쪽)$/,
  right: /^(r|rt|rgt|right|d|droite?|rechts|der|derech[oa]|dx|migi|右|오른|오른쪽)$/,
};

/** Whole words, or runs of words, without case or accents. Earlier patterns are better evidence. */
const CENTRE_BONES = {
  hips: [
    /^(hips?|pelvis|bassin|hanches?|caderas?|becken|hufte|bacino|quadril|下半身|骨盆|골반|таз)$/,
    /^(腰|koshi|lowerbody|waist)$/,
  ],
  head: [/^(head|tete|cabeza|cabeca|kopf|testa|atama|頭|头|頭部|头部|머리|голова)$/],
};
const PAIRED_BONES = {
  UpperLeg: [/^(upperleg|upleg|thigh|cuisse|muslo|oberschenkel|momo|足|大腿|太もも)$/, /^(leg|hip|jambe|pierna|bein)$/],
  LowerLeg: [/^(lowerleg|calf|shin|knee|tibia|mollet|genou|hiza|ひざ|膝|小腿)$/, /^leg$/],
  Foot: [/^(foot|ankle|pied|pie|piede|fuss|fuß|ashikubi|足首|脚踝|발)$/, /^(paw|hoof)$/],
  Toes: [/^(toes?|toebase|ball|orteils?|zehen?|tsumasaki|つま先|足先)$/],
  UpperArm: [/^(upperarm|uparm|bras|brazo|oberarm|ude|腕|上臂)$/, /^arm$/, /^(shoulder|epaule|肩)$/],
  Shoulder: [/^(clavicle|collar|collarbone|clavicule|鎖骨)$/, /^(shoulder|epaule|肩)$/],
  LowerArm: [/^(lowerarm|lowarm|forearm|elbow|avantbras|coude|antebrazo|unterarm|hiji|ひじ|肘|前腕|前臂)$/],
  Hand: [/^(hand|wrist|main|poignet|mano|tekubi|手首|手|손)$/],
  Eye: [/^(eye|oeil|œil|ojo|auge|目|眼)$/],
};

const SPINE = /^(spine|torso|neck)$/;

/** Handles for animators, which lie near a bone and carry its name. */
const HELPER = /^(ik|ctrl|control|pole|target|end|nub|top|tip|collider|先)$/;

/** `mixamorig:LeftUpLeg` gives left, up, leg, and `左足首` gives 左, 足首. */
function wordsOf(name: string): string[] {
  const plain = name
    .slice(name.lastIndexOf(':') + 1)
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
  return (plain.match(/[A-Z]+(?![a-z])|[A-Z]?[a-zßœ]+|[左右]|(?:(?![左右A-Za-z])\p{L})+/gu) ?? []).map((word) =>
    word.toLowerCase(),
  );
}

interface NamedBone {
  node: number;
  side: string | undefined;
  /** Without the one that gives the side. */
  words: string[];
}

export function sideOf(name: string): string | undefined {
  const words = wordsOf(name);
  // A later word wins, since `G_Foot_R` starts with a prefix and not with "gauche".
  const sideOfWord = (word: string): string | undefined =>
    Object.entries(SIDE_WORDS).find(([, pattern]) => pattern.test(word))?.[0];
  const sides = words.filter(sideOfWord);
  return sideOfWord(sides.findLast((word) => !/^[gd]$/.test(word)) ?? sides[0] ?? '');
}

/** How many words are left over when `pattern` takes one word or two adjacent ones. Infinity if it takes none. */
function spareWords(words: string[], pattern: RegExp): number {
  if (words.some((word, at) => at > 0 && pattern.test(words[at - 1] + word))) return words.length - 2;
  return words.some((word) => pattern.test(word)) ? words.length - 1 : Infinity;
}

/** The bone with the plainest such name, and of those the nearest to the root. */
function bestMatch(bones: NamedBone[], patterns: RegExp[], { depths }: Skeleton): number | undefined {
  for (const pattern of patterns) {
    const [best] = bones
      .map(({ node, words }) => ({ node, spare: spareWords(words, pattern) }))
      .filter(({ spare }) => spare < Infinity)
      .sort((a, b) => a.spare - b.spare || depths[a.node] - depths[b.node]);
    if (best) return best.node;
  }
  return undefined;
}

/** The humanoid bones that names point to, among the bones that move some of the mesh. */
export function mapByNames(skeleton: Skeleton): HumanoidMap {
  const bones = skeleton.model.nodes.flatMap(({ name }, node): NamedBone[] => {
    if (!skeleton.centroids[node]) return [];
    const words = wordsOf(name).filter((word) => !SIDE_WORDS.left.test(word) && !SIDE_WORDS.right.test(word));
    return words.some((word) => HELPER.test(word)) ? [] : [{ node, side: sideOf(name), words }];
  });
  const map: HumanoidMap = {};
  const central = bones.filter(({ side }) => !side);
  for (const [role, patterns] of Object.entries(CENTRE_BONES)) map[role] = bestMatch(central, patterns, skeleton);
  for (const side of SIDES) {
    const onSide = bones.filter((bone) => bone.side === side);
    for (const [role, patterns] of Object.entries(PAIRED_BONES))
      map[side + role] = bestMatch(onSide, patterns, skeleton);
  }
  if (map.leftFoot === undefined || map.rightFoot === undefined) return map;
  // Rigify calls every bone from the hips to the head "spine".
  const spine = central
    .filter(({ words }) => words.some((word) => SPINE.test(word)))
    .sort((a, b) => skeleton.depths[a.node] - skeleton.depths[b.node]);
  return { ...map, hips: map.hips ?? spine[0]?.node, head: map.head ?? spine.at(-1)?.node };
}
