import { AssetError } from '../../core/errors.ts';
import { type BakedOrder, NODE_FLOATS } from '../../data/splat/baked-order.ts';
import { coefficientCount, plainLayout, SH_C0 } from '../../data/splat/source.ts';
import { type SplatTable, tableOf } from '../../data/splat/table.ts';
import {
  BLOCK,
  blockCountOf,
  CHOICE_BYTES,
  DEEPEST_NODE,
  groupCountOf,
  HARMONIC_STEPS,
  harmonicPlanes,
  type Level,
  OCTAVES_BELOW_STEP,
  OPACITY_STEPS,
  orderBytes,
  orderPlanes,
  PLAIN_PLANES,
  PRECISION,
  slotsOf,
  splatTexels,
} from './layout.ts';

const MOST_LOGIT = 12;

const LOGITS = Float32Array.from({ length: 256 }, (_, byte) => {
  const opacity = Math.min(1, (byte / OPACITY_STEPS) ** 2);
  return Math.max(-MOST_LOGIT, Math.min(MOST_LOGIT, Math.log(opacity / (1 - opacity))));
});

const damaged = (what: string): AssetError =>
  new AssetError('damaged', `Its ${what} texture does not fit its description. Build the vrchat output again.`);

const floatsOf = ({ tables }: Level): Float32Array => new Float32Array(Uint8Array.from(tables).buffer);

function decodeHarmonics(
  { splats, shDegree }: Level,
  at: number,
  plane: number,
  target: Float32Array,
  to: number,
): void {
  const coefficients = coefficientCount(shDegree);
  const channel = (harmonicPlanes(shDegree) / 3) * plane;
  for (let term = 0; term < coefficients; term++) {
    const from = at + (PLAIN_PLANES + (term >> 2)) * plane + (term & 3);
    const brightness = (splats[from] - 128) / HARMONIC_STEPS;
    const orange = (splats[from + channel] - 128) / HARMONIC_STEPS;
    const green = (splats[from + 2 * channel] - 128) / HARMONIC_STEPS;
    target[to + term] = brightness + orange - green;
    target[to + coefficients + term] = brightness + green;
    target[to + 2 * coefficients + term] = brightness - orange - green;
  }
}

/** The splats that the shader draws, in their stored order. They go `into` rows that are given. */
export function decodeSplats(level: Level, into?: Float32Array): SplatTable {
  const { splats, count, shDegree } = level;
  if (splats.length < 4 * splatTexels(level)) throw damaged('splats');
  const blocks = floatsOf(level).subarray(0, 4 * blockCountOf(level));
  const isSound = blocks.every((value, at) => Math.abs(value) < 1e17 && (at % 4 < 3 || value > 0));
  if (blocks.length < 4 * blockCountOf(level) || !isSound) throw damaged('tables');
  const { sizeSteps, turnSteps, colorZero, colorSteps } = PRECISION[level.look];
  const { stride, scale, rotation, color, opacity, harmonics } = plainLayout(shDegree);
  const rows = into ?? new Float32Array(count * stride);
  const plane = 4 * slotsOf(level);
  for (let splat = 0, row = 0; splat < count; splat++, row += stride) {
    const [at, block] = [4 * splat, 4 * Math.floor(splat / BLOCK)];
    const step = blocks[block + 3];
    const logStep = Math.log(step);
    let restSquared = 1;
    for (let axis = 0; axis < 3; axis++) {
      const steps = splats[at + axis] + 256 * splats[at + plane + axis] + 65536 * splats[at + (axis + 1) * plane + 3];
      rows[row + axis] = blocks[block + axis] + steps * step;
      rows[row + scale[axis]] = logStep + (splats[at + 2 * plane + axis] / sizeSteps - OCTAVES_BELOW_STEP) * Math.LN2;
      const turn = (splats[at + 3 * plane + axis] - 128) / turnSteps;
      rows[row + rotation[axis + 1]] = turn;
      restSquared -= turn * turn;
      const shade = (splats[at + 4 * plane + axis] + (axis === 1 ? 0 : splats[at + 4 * plane + 1] + 128)) & 255;
      rows[row + color[axis]] = ((shade - colorZero) / colorSteps - 0.5) / SH_C0;
    }
    rows[row + rotation[0]] = Math.sqrt(Math.max(0, restSquared));
    rows[row + opacity] = LOGITS[splats[at + 4 * plane + 3]];
    if (shDegree > 0) decodeHarmonics(level, at, plane, rows, row + harmonics[0]);
  }
  return tableOf(rows, shDegree, level.antialiased);
}

/** Whether the tree from `node` holds just so many groups, with each node after its parent. Gives the next node, or -1. */
function checkTree(nodes: Float32Array, node: number, groupCount: number, depth: number): number {
  const [highChild, length] = [nodes[NODE_FLOATS * node + 3], nodes[NODE_FLOATS * node + 7]];
  if (highChild === 0) return length === groupCount ? node + 1 : -1;
  if (depth === DEEPEST_NODE || !(Number.isInteger(length) && length > 0 && length < groupCount)) return -1;
  const isLowSound = checkTree(nodes, node + 1, length, depth + 1) === highChild && highChild > node;
  return isLowSound ? checkTree(nodes, highChild, groupCount - length, depth + 1) : -1;
}

export function decodeOrder(level: Level): BakedOrder {
  const { count, groupSize, axisCount, orders } = level;
  if (!orders || orders.length < orderBytes(level)) throw damaged('orders');
  const nodes = floatsOf(level).subarray(4 * blockCountOf(level));
  const nodeCount = checkTree(nodes, 0, groupCountOf(level), 0);
  if (nodeCount < 0) throw damaged('tables');
  const choices = Uint8Array.from(orders.subarray(0, CHOICE_BYTES));
  const groups = new Uint32Array(axisCount * groupCountOf(level));
  for (let plane = 0; plane < orderPlanes(level); plane++) {
    const bytes = orders.subarray(CHOICE_BYTES + plane * groups.length);
    for (let entry = 0; entry < groups.length; entry++) groups[entry] |= bytes[entry] << (8 * plane);
  }
  if (choices.some((choice) => choice >> 1 >= axisCount)) throw damaged('orders');
  const places = groupSize > 1 ? Uint8Array.from(level.splats.subarray(0, 4 * count)) : undefined;
  return { count, groupSize, nodes: nodes.slice(0, NODE_FLOATS * nodeCount), choices, groups, places };
}
