import { posix } from 'node:path';
import { mat4, quat, vec3 } from 'gl-matrix';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { Vec3 } from '../../core/geometry.ts';
import type { Drawing, Warn } from '../../data/trail/drawing.ts';
import { transformPoints } from '../../data/trail/polyline.ts';
import { type ByteSource, bytesAt, sourceOf } from '../archive/archive.ts';
import { openZip } from '../archive/zip.ts';
import { namedPath } from '../companion.ts';
import type { Input } from '../format.ts';
import { SKETCH_FILE } from './signature.ts';
import { decodeSketch, METRES_PER_UNIT } from './sketch.ts';

const METADATA_FILE = 'metadata.json';
const MAX_UNPACKED_BYTES = 400e6;

/** The parts of `metadata.json` that are used, unchecked. */
interface Metadata {
  SceneTransformInRoomSpace?: unknown;
  ThumbnailCameraTransformInRoomSpace?: unknown;
  /** What the camera was called before sketches could be moved in the room. */
  ThumbnailCameraTransform?: { position?: unknown; orientation?: unknown } | null;
  Layers?: ({ Visible?: unknown; Transform?: unknown } | null)[];
}

interface Pose {
  position: Vec3;
  rotation: quat;
  scale: number;
}

/** Open Brush writes a transform as [position, quaternion, scale], and one that was never set as zeros. */
function poseOf(saved: unknown): Pose | null {
  const values = Array.isArray(saved) ? saved.flat() : [];
  if (values.length !== 8 || !values.every(Number.isFinite) || !values[7]) return null;
  const [x, y, z] = values;
  return { position: [x, y, z], rotation: quat.normalize([], values.slice(3, 7)), scale: values[7] };
}

function parseMetadata(bytes: Uint8Array | undefined, warn?: Warn): Metadata {
  try {
    return (bytes && JSON.parse(new TextDecoder().decode(bytes))) ?? {};
  } catch {
    warn?.('bad-metadata', `Its ${METADATA_FILE} is not JSON, so every layer is shown where it was drawn.`);
    return {};
  }
}

/** The way the thumbnail's camera looks, in the sketch's own space. */
function gazeOf(metadata: Metadata): Vec3 | undefined {
  const { position, orientation } = metadata.ThumbnailCameraTransform ?? {};
  const camera = poseOf(metadata.ThumbnailCameraTransformInRoomSpace ?? [position, orientation, 1]);
  if (!camera) return undefined;
  const roomToSketch = quat.conjugate([], poseOf(metadata.SceneTransformInRoomSpace)?.rotation ?? quat.create());
  return vec3.transformQuat([], [0, 0, 1], quat.multiply([], roomToSketch, camera.rotation)) as Vec3;
}

/** A sketch from the files of a `.tilt`, which may be a folder. */
function decodeTiltFiles(sketch: Uint8Array, metadataJson?: Uint8Array, warn?: Warn): Drawing {
  const metadata = parseMetadata(metadataJson, warn);
  const all = decodeSketch(sketch);
  const strokes = all.filter(({ layer }) => metadata.Layers?.[layer]?.Visible !== false);
  if (strokes.length < all.length) {
    warn?.('hidden-layers', `${all.length - strokes.length} strokes are on hidden layers, and were left out.`);
  }
  for (const stroke of strokes) {
    const pose = poseOf(metadata.Layers?.[stroke.layer]?.Transform);
    if (!pose) continue;
    const { position, rotation, scale } = pose;
    const offset = vec3.scale([], position, METRES_PER_UNIT);
    transformPoints(stroke.positions, mat4.fromRotationTranslationScale([], rotation, offset, [scale, scale, scale]));
    stroke.width *= Math.abs(scale);
  }
  return { format: 'tilt', strokes, gaze: gazeOf(metadata) };
}

/** The file, as long as it is no larger than a sketch can be. */
function whole(file: ByteSource): Buffer {
  if (file.size <= MAX_UNPACKED_BYTES) return bytesAt(file, 0, file.size);
  throw new AssetError('too-large', 'The sketch unpacks to more than 400 MB. Split it.');
}

/** An Open Brush or Tilt Brush sketch: a zip behind a short header, which zip tools drop when they repack it. */
export function decodeTilt(data: Uint8Array, warn?: Warn): Drawing {
  const { members } = openZip(sourceOf(data));
  const [sketchPath] = [...members.keys()]
    .filter((path) => posix.basename(path) === SKETCH_FILE)
    .sort((a, b) => a.length - b.length);
  const sketch = members.get(sketchPath);
  if (!sketch) throw new AssetError('no-sketch', `It holds no ${SKETCH_FILE}. Save the sketch again in Open Brush.`);
  const metadata = members.get(posix.join(posix.dirname(sketchPath), METADATA_FILE));
  return decodeTiltFiles(whole(sketch()), metadata && whole(metadata()), warn);
}

/** The same, or the folder that it was unpacked to. */
export function readTilt({ path, head }: Input, context: ReadContext): Drawing {
  const warn = context.warn.bind(context);
  if (head.length > 0) return decodeTilt(head, warn);
  const [sketch, metadata] = [SKETCH_FILE, METADATA_FILE]
    .map((name) => namedPath(name, path, context))
    .map((file) => (context.typeOf(file) === 'file' ? whole(context.open(file)) : undefined));
  if (!sketch) throw new AssetError('no-sketch', `It is a folder with no ${SKETCH_FILE}. Name a stroke file.`);
  return decodeTiltFiles(sketch, metadata, warn);
}
