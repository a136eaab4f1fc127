import { mat4, vec3 } from 'gl-matrix';
import type { Vec3 } from '../core/geometry.ts';
import { bakedOrderFor } from '../data/splat/baked-order.ts';
import { eyeOf, NEAR_PER_DISTANCE, nearOf, type Size, slopeOf, viewMatrix } from './camera.ts';
import { DepthSorter, type Frustum } from './depth-sort.ts';
import projectShader from './gaussian-project.wgsl';
import harmonicsShader from './harmonics.wgsl';
import type { Toolkit, Uploads } from './layer.ts';
import { ROW, recordTexture, uploadRecords, writeRecords } from './records.ts';
import type { GaussianLayer, Orbit } from './scene.ts';
import type { Patch } from './screen-area.ts';
import recordsShader from './splat-records.wgsl';
import srgbShader from './srgb.wgsl';

const WORKGROUP = 128;
const LENS_FLOATS = 28;
const ELLIPSE_BYTES = 32;
/** As in training: splats further out than this, in half pictures, keep the shape that they would have there. */
const SLOPE_LIMIT = 1.3;
/** A splat ends at three standard deviations, and the blur adds up to two pixels. */
const [SIGMAS, BLUR_PIXELS] = [3, 2];
const SHAPE_SAMPLES = 1024;

/** A camera, the whole picture, and the part of it to draw. */
export interface Sight extends Patch {
  orbit: Orbit;
  size: Size;
  /** Gaussians show the orbit's distance over their own, in place of their colour. */
  paintsNearness?: boolean;
}

/** Gaussians that have been uploaded. */
export interface Cloud {
  /** In scene space. Clouds are drawn from the farthest to the nearest. */
  middle(): Vec3;
  inLinearLight: boolean;
  /** Sorts and projects, and returns how many ellipses there are. */
  project(encoder: GPUCommandEncoder, sight: Sight): number;
  ellipses: GPUBindGroup;
}

export function ellipsesLayout(toolkit: Toolkit): GPUBindGroupLayout {
  const entry = { visibility: GPUShaderStage.VERTEX, texture: { sampleType: 'uint' } } as const;
  return toolkit.once('ellipses layout', () => toolkit.layout(entry));
}

/** What ellipses are drawn through: the area, and as much of the guard band as the device allows. */
export function viewportOf(
  { device, guardBand }: Toolkit,
  { width, height }: Size,
): [left: number, top: number, width: number, height: number] {
  const band = Math.min(guardBand, (device.limits.maxTextureDimension2D - Math.max(width, height)) >> 1);
  return [-band, -band, width + 2 * band, height + 2 * band];
}

function projectPipeline(toolkit: Toolkit, layer: GaussianLayer): GPUComputePipeline {
  const { device } = toolkit;
  const constants = {
    hasHarmonics: Number(layer.harmonics !== null),
    antialiased: Number(layer.antialiased === true),
    inLinearLight: Number(layer.blendsInLinearLight === true),
  };
  return toolkit.once(`project Gaussians ${Object.values(constants)}`, () => {
    const module = device.createShaderModule({ code: recordsShader + harmonicsShader + srgbShader + projectShader });
    return device.createComputePipeline({ layout: 'auto', compute: { module, constants } });
  });
}

/** Roughly where the splats are and how far they spread, in object space. */
function shapeOf({ centers, count }: GaussianLayer): { middle: Vec3; width: number } {
  const samples = Array.from({ length: Math.min(count, SHAPE_SAMPLES) }, (_, sample) => {
    const at = 4 * Math.floor(sample * Math.max(1, count / SHAPE_SAMPLES));
    return centers.subarray(at, at + 3);
  });
  const middle: Vec3 = [0, 0, 0];
  for (const sample of samples) vec3.scaleAndAdd(middle, middle, sample, 1 / samples.length);
  return { middle, width: 2 * Math.max(...samples.map((sample) => vec3.distance(sample, middle))) };
}

export function uploadGaussians(uploads: Uploads, layer: GaussianLayer): Cloud {
  const { toolkit } = uploads;
  const { queue } = toolkit.device;
  const { count, order: bakedOrder } = layer;
  const { middle, width } = shapeOf(layer);

  const lens = uploads.buffer(new Float32Array(LENS_FLOATS), GPUBufferUsage.UNIFORM);
  const order = recordTexture(uploads, 4, count, GPUTextureUsage.COPY_DST);
  const [centers, traits] = [layer.centers, layer.traits].map((records) => uploadRecords(uploads, records, count));
  const harmonics = layer.harmonics ? uploadRecords(uploads, layer.harmonics, count) : traits;
  const ellipses = recordTexture(uploads, ELLIPSE_BYTES, count, GPUTextureUsage.STORAGE_BINDING).createView();
  const pipeline = projectPipeline(toolkit, layer);
  const resources = [{ buffer: lens }, order.createView(), centers, traits, harmonics, ellipses];
  const group = toolkit.bindGroup(pipeline.getBindGroupLayout(0), ...resources);
  const sorter = new DepthSorter(bakedOrder ? new Float32Array() : layer.centers);

  function project(encoder: GPUCommandEncoder, { orbit, size, area, paintsNearness }: Sight): number {
    const { transform, hidden } = layer;
    const toObject = mat4.invert([], transform) ?? mat4.create();
    const largestScale = Math.max(...mat4.getScaling([], transform));
    const toCamera = mat4.multiply([], mat4.fromScaling([], [1, -1, -1]), viewMatrix(orbit));
    mat4.multiply(toCamera, toCamera, transform);
    const eye = vec3.transformMat4([], eyeOf(orbit), toObject) as Vec3;
    const focal = size.height / 2 / slopeOf(orbit.fieldOfView);
    const [axisX, axisY] = [size.width / 2 - area.left, size.height / 2 - area.top];
    const limits = [size.width, size.height].map((pixels) => (SLOPE_LIMIT * pixels) / 2 / focal);
    const edges = [-BLUR_PIXELS - axisX, area.width + BLUR_PIXELS - axisX];
    edges.push(-BLUR_PIXELS - axisY, area.height + BLUR_PIXELS - axisY);
    const drawn = bakedOrder
      ? bakedOrderFor(bakedOrder, eye)
      : sorter.sort({
          toCamera,
          hidden,
          // A splat right beside the eye would fog the whole picture, so trainers leave those out too.
          near: Math.max(nearOf(orbit), Math.min(orbit.distance, width * largestScale) * NEAR_PER_DISTANCE),
          slopes: edges.map((pixels) => pixels / focal) as Frustum['slopes'],
          reach: SIGMAS * largestScale * Math.hypot(1, Math.max(...limits)),
        });
    if (drawn.length === 0) return 0;

    const [left, top, across, down] = viewportOf(toolkit, area);
    const picture = [axisX - left, axisY - top, across, down, ...limits];
    queue.writeBuffer(
      lens,
      0,
      Float32Array.of(...toCamera, ...eye, focal, ...picture, nearOf(orbit), paintsNearness ? orbit.distance : 0),
    );
    writeRecords(queue, order, drawn, drawn.length);
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(ROW / WORKGROUP, Math.ceil(drawn.length / ROW));
    pass.end();
    return drawn.length;
  }

  return {
    middle: () => vec3.transformMat4([], middle, layer.transform) as Vec3,
    inLinearLight: layer.blendsInLinearLight === true,
    project,
    ellipses: toolkit.bindGroup(ellipsesLayout(toolkit), ellipses),
  };
}
