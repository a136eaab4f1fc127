import { quat, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { harmonicBasis } from '../../data/splat/harmonic-turns.ts';
import { plainLayout, SH_C0 } from '../../data/splat/source.ts';
import { bonsai, type Dab, type Surface } from './capture/bonsai.ts';
import { seededRandom } from './random.ts';

const LAYOUT = plainLayout(3);
const LIGHT = vec3.normalize([], [0.5, 0.7, 0.5]) as Vec3;
/** Real captures carry about this share of splats too faint to keep. */
const FAINT_SHARE = 0.3;
/** How much of each band a highlight has. */
const LOBE = [0.3, 0.36, 0.26];

/** A half turn about X takes Y up to a PLY's Y down. */
const toPlyAxes = ([x, y, z]: Vec3): Vec3 => [x, -y, -z];

/** The quaternion (w first) of a splat that lies in the surface, along its grain. */
function rotationOf({ normal, grain }: Dab): number[] {
  const flat = toPlyAxes(normal);
  const across = vec3.normalize([], vec3.cross([], flat, toPlyAxes(grain))) as Vec3;
  const [x, y, z, w] = quat.fromMat3([], [...vec3.cross([], across, flat), ...across, ...flat]);
  return [w, x, y, z];
}

/** Harmonics that brighten the splat for an eye that sees the light mirrored in it. */
function highlightOf({ normal, gloss }: Dab): number[] {
  const view = vec3.scaleAndAdd([], LIGHT, normal, -2 * vec3.dot(LIGHT, normal)) as Vec3;
  const lobe: number[] = [];
  for (const [band, values] of harmonicBasis(toPlyAxes(view)).entries()) {
    for (const value of values) lobe.push(value * gloss * LOBE[band]);
  }
  return lobe;
}

function paint(row: Float32Array, surface: Surface, width: number, random: () => number): void {
  const dab = surface.dab();
  const light = 0.8 + 0.24 * vec3.dot(LIGHT, dab.normal);
  const logWidth = Math.log(width) + 0.5 * (random() - 0.5);
  const logStretch = Math.log(surface.stretch) / 2;
  row.set(toPlyAxes(dab.position), LAYOUT.position[0]);
  row.set([logWidth + logStretch, logWidth - logStretch, logWidth - logStretch - 1], LAYOUT.scale[0]);
  row.set(rotationOf(dab), LAYOUT.rotation[0]);
  row[LAYOUT.opacity] = random() < FAINT_SHARE ? -1 - 3 * random() : 6 * random();
  const lobe = highlightOf(dab);
  for (const [channel, tint] of [1, 0.95, 0.85].entries()) {
    row[LAYOUT.color[channel]] = (dab.color[channel] * light - 0.5) / SH_C0;
    const first = LAYOUT.harmonics[channel * lobe.length];
    for (let index = 0; index < lobe.length; index++) row[first + index] = tint * lobe[index] + 0.03 * (random() - 0.5);
  }
}

/** A flowering bonsai whose glaze shines through its harmonics, as rows in `plainLayout(3)`. */
export function sampleCaptureRows(count: number): Float32Array {
  const random = seededRandom(7);
  const rows = new Float32Array(count * LAYOUT.stride);
  const byShare = bonsai(random).flatMap((surface) => Array<Surface>(Math.round(100 * surface.share)).fill(surface));
  // Like a trainer, it leaves the splats in no order.
  for (let start = 0; start < rows.length; start += LAYOUT.stride) {
    const surface = byShare[Math.floor(random() * byShare.length)];
    const width = 0.62 * Math.sqrt(surface.area / (surface.share * count));
    paint(rows.subarray(start, start + LAYOUT.stride), surface, width, random);
  }
  return rows;
}

/** The same as a binary 3DGS PLY. */
export function sampleCapturePly(count = 120_000): Buffer {
  const series = (prefix: string, length: number): string[] => Array.from({ length }, (_, index) => prefix + index);
  const names = [...'xyz', ...series('scale_', 3), ...series('rot_', 4), ...series('f_dc_', 3), 'opacity'];
  const properties = [...names, ...series('f_rest_', LAYOUT.harmonics.length)].map(
    (name) => `property float ${name}\n`,
  );
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${count}\n${properties.join('')}end_header\n`;
  return Buffer.concat([Buffer.from(header), new Uint8Array(sampleCaptureRows(count).buffer)]);
}
