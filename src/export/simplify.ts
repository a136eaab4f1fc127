import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { AssetError } from '../core/errors.ts';
import { bakeMesh } from '../data/model/bake.ts';
import { boundsOf } from '../data/model/bounds.ts';
import { joinArrays } from '../data/model/join-arrays.ts';
import type { Mesh, Model } from '../data/model/model.ts';
import { separateSlots } from '../data/model/separate-slots.ts';
import { indexListsOf } from '../data/model/submeshes.ts';
import { cornersOfParts, outermostOf } from './outermost.ts';
import { attributesOf, UV, WEIGHTS } from './simplify-weights.ts';

/** meshoptimizer's flags: for a vertex that stays, and for a seam that may shorten but never be crossed. */
const [LOCK, PROTECT] = [1, 2];
/** One separate part is kept from vanishing for so many triangles of the limit. */
const TRIANGLES_A_PART = 8;
const ATTEMPTS = 8;

/** A submesh of one of the model's meshes, among all the joined vertices. */
interface Slot {
  mesh: number;
  /** Where its mesh's vertices start, and where its own end. */
  base: number;
  end: number;
  /** How many nodes draw it. */
  copies: number;
}

/** Every mesh once, where its first node puts it, so that all are cut to the same error and no crack opens between them. */
interface Joined {
  positions: Float32Array;
  attributes: Float32Array;
  indices: Uint32Array;
  slots: Slot[];
  slotOfVertex: Uint32Array;
  meshes: Map<number, Mesh>;
}

function join(model: Model): Joined {
  const drawn = model.nodes.filter(({ mesh, hidden }) => mesh !== undefined && !hidden);
  const users = new Map<number, typeof drawn>();
  for (const node of drawn) users.get(node.mesh as number)?.push(node) ?? users.set(node.mesh as number, [node]);
  const pieces = [...users].map(([index, [node, ...others]]) => {
    const { mesh, vertexEnds } = separateSlots(model.meshes[index]);
    return { index, node, mesh, vertexEnds, copies: others.length + 1, placed: bakeMesh(model, node, mesh) };
  });
  const positions = joinArrays(
    Float32Array,
    pieces.map(({ placed }) => placed.positions),
  );
  const { min, max } = boundsOf([positions]);
  const size = Math.max(...max.map((most, axis) => most - min[axis])) || 1;
  const slots: Slot[] = [];
  const slotOfVertex = new Uint32Array(positions.length / 3);
  const lists = pieces.map(({ index, mesh, vertexEnds, copies }) => {
    const base = slots.at(-1)?.end ?? 0;
    for (const end of vertexEnds) {
      slotOfVertex.fill(slots.length, slots.at(-1)?.end ?? 0, base + end);
      slots.push({ mesh: index, base, end: base + end, copies });
    }
    return mesh.indices.map((vertex) => vertex + base);
  });
  const attributes = pieces.map(({ node, mesh, placed, vertexEnds }) =>
    attributesOf(model, node, mesh, placed, vertexEnds, size),
  );
  return {
    positions,
    attributes: joinArrays(Float32Array, attributes),
    indices: joinArrays(Uint32Array, lists),
    slots,
    slotOfVertex,
    meshes: new Map(pieces.map(({ index, mesh }) => [index, mesh])),
  };
}

/** Marks each point where submeshes meet and, with `uvSeams`, where UV islands do. */
function protectedSeams({ attributes, slotOfVertex }: Joined, firsts: Uint32Array, uvSeams: boolean): Uint8Array {
  const flags = new Uint8Array(firsts.length);
  const differ = (one: number, other: number, offset: number): boolean =>
    attributes[one * WEIGHTS.length + offset] !== attributes[other * WEIGHTS.length + offset];
  for (const [vertex, first] of firsts.entries()) {
    if (
      slotOfVertex[vertex] !== slotOfVertex[first] ||
      (uvSeams && (differ(vertex, first, UV) || differ(vertex, first, UV + 1)))
    )
      flags[vertex] = flags[first] = PROTECT;
  }
  return flags;
}

/**
 * Each way gives up more than the one before it, and is tried only if that could not go far enough. Left to itself,
 * meshoptimizer lets a brow or a button vanish whole, which is noticed far more than its size says.
 */
function cutTo(joined: Joined, triangles: number): Uint32Array {
  const { indices, positions, attributes } = joined;
  const target = triangles * 3;
  const firsts = MeshoptSimplifier.generatePositionRemap(positions, 3);
  const outline = outermostOf(positions);
  const parts = cornersOfParts(positions, indices, firsts, Math.ceil(triangles / TRIANGLES_A_PART));
  const ways = [
    { keepsSeams: true, locked: [...outline, ...parts] },
    { keepsSeams: true, locked: outline },
    { keepsSeams: false, locked: parts },
    { keepsSeams: false, locked: [] },
  ];
  for (const { keepsSeams, locked } of ways) {
    const seams = protectedSeams(joined, firsts, keepsSeams);
    for (const vertex of locked) seams[vertex] |= LOCK;
    const [kept] = MeshoptSimplifier.simplifyWithAttributes(
      indices,
      positions,
      3,
      attributes,
      WEIGHTS.length,
      WEIGHTS,
      seams,
      target,
      1,
      keepsSeams ? ['Permissive'] : ['Permissive', 'Prune'],
    );
    if (kept.length <= target && kept.length > 0) return kept;
  }
  const [kept] = MeshoptSimplifier.simplifySloppy(indices, positions, 3, null, target, 1);
  return kept;
}

/** The triangles of each slot. One that came to span two meshes cannot be kept. */
function sortIntoSlots({ slots, slotOfVertex }: Joined, indices: Uint32Array): number[][] {
  const lists = slots.map((): number[] => []);
  for (let at = 0; at < indices.length; at += 3) {
    const slot = slotOfVertex[indices[at]];
    const { mesh, base } = slots[slot];
    if (slots[slotOfVertex[indices[at + 1]]].mesh === mesh && slots[slotOfVertex[indices[at + 2]]].mesh === mesh)
      lists[slot].push(indices[at] - base, indices[at + 1] - base, indices[at + 2] - base);
  }
  return lists;
}

/**
 * The model with at most `most` drawn triangles. Vertices are only left out, never moved, so each keeps its
 * weights and blend shapes.
 */
export async function simplifyModel(model: Model, most: number): Promise<Model> {
  await MeshoptSimplifier.ready;
  const joined = join(model);
  const drawnCount = (lists: ArrayLike<number>[]): number =>
    lists.reduce((sum, { length }, slot) => sum + (length / 3) * joined.slots[slot].copies, 0);
  let lists: ArrayLike<number>[] = [...joined.meshes.values()].flatMap((mesh) =>
    indexListsOf(mesh.indices, mesh.submeshes),
  );
  // Instances count many times, so the share to keep is known only by trying.
  for (let attempt = 0; drawnCount(lists) > most; attempt++) {
    const distinct = lists.reduce((sum, { length }) => sum + length / 3, 0);
    const target = Math.floor(((distinct * most) / drawnCount(lists)) * (attempt < ATTEMPTS ? 1 : 0.5));
    lists = sortIntoSlots(joined, cutTo(joined, target));
  }
  if (drawnCount(lists) === 0) {
    throw new AssetError('too-few-triangles', `Nothing is left of it at ${most} triangles. Raise maxTriangles.`);
  }
  const kept = new Map<number, Uint32Array[]>([...joined.meshes.keys()].map((mesh) => [mesh, []]));
  for (const [slot, list] of lists.entries()) kept.get(joined.slots[slot].mesh)?.push(Uint32Array.from(list));
  const meshes = model.meshes.map(
    (mesh, index) => separateSlots(joined.meshes.get(index) ?? mesh, kept.get(index)).mesh,
  );
  return { ...model, meshes };
}
