import { mat4, quat, vec3 } from 'gl-matrix';
import { AssetError } from '../../core/errors.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { rgbOf } from '../../core/srgb.ts';
import { withoutFlatGradient } from './color.ts';
import { type Drawing, pointCount, type Rgb } from './drawing.ts';
import type { TrailJobOptions } from './options.ts';
import { avoidZeros, simplify, smooth, squaredDistance, thin, transformPoints } from './polyline.ts';

/** What `true` means for these options: VRCMarker's own 2.5 mm and 1 mm. */
const WHEN_ON = { minDistance: 0.0025, simplify: 0.001, smooth: 2 };
/** `_GradientPeriod` in VRCMarker's own material. */
const WAVE_PERIOD = 200;
/** Metres. Far short of where the shader's squares overflow, and far past any world. */
const MAX_REACH = 1e9;

/** A run of a trail's points. */
export interface Line {
  first: number;
  count: number;
  radius: number;
  colors: Rgb[];
}

/** A drawing as the job's options leave it. Each point is the newer end of one segment. */
export interface Trail {
  /** In Unity's world space. No coordinate is 0, and no point repeats the one before it in its line. */
  points: Float32Array;
  /** Where each point lies in its line's gradient, from 0 to 1. */
  shades: Float32Array;
  lines: Line[];
  emission: number;
  gaze?: Vec3;
}

function reshape(points: Float32Array, options: TrailJobOptions): Float32Array {
  const amount = (name: keyof typeof WHEN_ON): number =>
    options[name] === true ? WHEN_ON[name] : Number(options[name]);
  let line = points;
  if (options.smooth) line = smooth(thin(line, 0), amount('smooth'));
  if (options.minDistance) line = thin(line, amount('minDistance'));
  if (options.simplify) line = simplify(line, amount('simplify'));
  return thin(avoidZeros(line), 0);
}

function shadeByLength(shades: Float32Array, points: Float32Array, { first, count }: Line): void {
  let length = 0;
  for (let point = first + 1; point < first + count; point++) {
    length += Math.sqrt(squaredDistance(points, point * 3 - 3, point * 3));
    shades[point] = length;
  }
  const total = Math.fround(length) || 1;
  for (let point = first + 1; point < first + count; point++) shades[point] /= total;
}

/** VRCMarker's gradient goes by the vertex number, over the whole mesh. */
function shadeByWave(shades: Float32Array, period: number): void {
  for (let point = 0; point < shades.length; point++) shades[point] = (Math.sin((7 * point + 7) / period) + 1) / 2;
}

export function makeTrail({ strokes, gaze }: Drawing, options: TrailJobOptions): Trail {
  const { scale, emission } = options;
  // Unity turns about z, then x, then y.
  const rotation = quat.fromEuler([], ...options.rotate, 'yxz');
  const placement = mat4.fromRotationTranslationScale([], rotation, options.translate, [scale, scale, scale]);
  const gradient = Array.isArray(options.gradient) ? { colors: options.gradient } : options.gradient;
  const hexes = gradient?.colors ?? (options.color ? [options.color] : undefined);
  const chosenColors = hexes && withoutFlatGradient(hexes.map(rgbOf));

  const room = new Float32Array(pointCount(strokes) * 3);
  const lines: Line[] = [];
  let first = 0;
  for (const { positions, width, colors } of strokes) {
    if (positions.length === 0) continue;
    room.set(positions, first * 3);
    const placed = transformPoints(room.subarray(first * 3, first * 3 + positions.length), placement);
    const count = reshape(placed, options).length / 3;
    lines.push({ first, count, radius: (options.width ?? width * scale) / 2, colors: chosenColors ?? colors });
    first += count;
  }
  const points = room.subarray(0, first * 3);
  if (!isWithinReach(points) || lines.some(({ radius }) => radius > MAX_REACH)) {
    throw new AssetError(
      'out-of-range',
      'It reaches beyond a million kilometres. Check its positions, widths and `scale`.',
    );
  }

  const shades = new Float32Array(first);
  if (gradient && 'mode' in gradient && gradient.mode === 'wave') shadeByWave(shades, gradient.period ?? WAVE_PERIOD);
  else for (const line of lines) if (line.colors.length > 1) shadeByLength(shades, points, line);
  return { points, shades, lines, emission, gaze: gaze && (vec3.transformQuat([], gaze, rotation) as Vec3) };
}

function isWithinReach(points: Float32Array): boolean {
  for (let at = 0; at < points.length; at++) if (!(Math.abs(points[at]) <= MAX_REACH)) return false;
  return true;
}
