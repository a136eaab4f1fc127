// Draws prefabs with their own shaders on a software adapter, by the conventions of Unity on Direct3D: a left-handed
// world, reversed depth, a picture that is drawn upside down, and blending in linear light.

import { mat4, vec3 } from 'gl-matrix';
import { create, globals } from 'webgpu';
import { toWgsl } from './shader-lab.ts';

Object.assign(globalThis, globals);
process.env.EGL_PLATFORM ??= 'surfaceless';

const [NEAR, FAR] = [0.03, 1000];
const FORMATS = { 4: 'rgba8unorm', 20: 'rgba32float' };
const FACTORS = { One: 'one', OneMinusSrcAlpha: 'one-minus-src-alpha' };
/** Dawn crashes once an instance has been collected. */
const instances = [];

export async function openDevice() {
  for (const flags of [['backend=opengles'], []]) {
    instances.push(create(flags));
    const adapter = await instances
      .at(-1)
      .requestAdapter({ featureLevel: 'compatibility' })
      .catch(() => null);
    const { maxTextureDimension2D, maxBufferSize } = adapter?.limits ?? {};
    if (adapter) return adapter.requestDevice({ requiredLimits: { maxTextureDimension2D, maxBufferSize } });
  }
  return null;
}

/** A point of the previews' upright axes, where z comes toward you, in Unity's. */
export const inUnity = ([x, y, z]) => [x, y, -z];

/** Unity's worldToCameraMatrix, for a camera that is given in the previews' axes. */
export function viewFrom(eye, target) {
  const mirror = mat4.fromScaling([], [1, 1, -1]);
  return mat4.multiply([], mat4.lookAt([], eye, target, [0, 1, 0]), mirror);
}

function projectionOf(fov, isReversed) {
  const focal = 1 / Math.tan((fov * Math.PI) / 360);
  const [near, far] = isReversed ? [FAR, NEAR] : [NEAR, FAR];
  return [focal, 0, 0, 0, 0, -focal, 0, 0, 0, 0, far / (near - far), -1, 0, 0, (near * far) / (near - far), 0];
}

function cameraUniforms({ views, eye = 0, fov = 45, size, isReversed }) {
  const inverses = views.map((view) => mat4.invert([], view));
  const toClip = views.map((view) => mat4.multiply([], projectionOf(fov, isReversed), view));
  return {
    _ScreenParams: [size, size, 1 + 1 / size, 1 + 1 / size],
    _ProjectionParams: [-1, NEAR, FAR, 1 / FAR],
    unity_MatrixV: views[0],
    unity_MatrixInvV: inverses[0],
    unity_MatrixVP: toClip[0],
    unity_StereoMatrixV: views.flat(),
    unity_StereoMatrixInvV: inverses.flat(),
    unity_StereoMatrixVP: toClip.flat(),
    unity_StereoWorldSpaceCameraPos: inverses.flatMap((inverse) => inverse.slice(12)),
    unity_StereoEyeIndex: eye,
  };
}

const toLinear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
const toDisplay = (value) => (value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055);
const fromHalf = (bits) => (bits >> 10 ? 1 + (bits & 1023) / 1024 : (bits & 1023) / 512) * 2 ** ((bits >> 10) - 15);

export class Player {
  #made = new Map();

  /** `includes` is a folder of Unity's own, and `defines` are what its compiler would add. */
  constructor(device, { includes, defines = [] } = {}) {
    Object.assign(this, { device, includes, defines });
  }

  #once(key, make) {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key);
  }

  #buffer(data, usage) {
    const size = 4 * Math.ceil(data.byteLength / 4);
    const buffer = this.device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
    this.device.queue.writeBuffer(buffer, 0, Buffer.concat([new Uint8Array(data.buffer)], size));
    return buffer;
  }

  #texture({ width, height, format, isSrgb, pixels }) {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = this.device.createTexture({
      size: [width, height],
      format: FORMATS[format] + (isSrgb ? '-srgb' : ''),
      usage,
    });
    this.device.queue.writeTexture({ texture }, pixels, { bytesPerRow: pixels.length / height }, [width, height]);
    return texture.createView();
  }

  #pipeline(shader, pass, { keywords, isReversed, samples }) {
    return this.#once(JSON.stringify([pass, keywords, samples]), () => {
      const [vertex, fragment] = ['vert', 'frag'].map((stage) => toWgsl(pass, stage, keywords, this.includes));
      const [srcFactor, dstFactor] = pass.blend?.map((factor) => FACTORS[factor]) ?? [];
      const blend = pass.blend && { color: { srcFactor, dstFactor }, alpha: { srcFactor, dstFactor } };
      const pipeline = this.device.createRenderPipeline({
        layout: 'auto',
        vertex: {
          module: this.device.createShaderModule({ code: vertex.code }),
          buffers: [{ arrayStride: 12, attributes: [{ shaderLocation: 0, offset: 0, format: 'float32x3' }] }],
        },
        fragment: {
          module: this.device.createShaderModule({ code: fragment.code }),
          targets: [
            { format: samples > 1 ? 'rgba8unorm-srgb' : 'rgba16float', blend, writeMask: pass.writesColor ? 15 : 0 },
          ],
        },
        primitive: { cullMode: shader.culls ? 'back' : 'none' },
        multisample: { count: samples, alphaToCoverageEnabled: pass.alphaToMask && samples > 1 },
        depthStencil: {
          format: 'depth32float',
          depthWriteEnabled: pass.writesDepth,
          depthCompare: isReversed ? 'greater-equal' : 'less-equal',
        },
      });
      return { pipeline, resources: vertex.resources };
    });
  }

  #bind({ pipeline, resources: { types, ubos, separate_images } }, textures, uniforms) {
    const blocks = ubos.map(({ type, binding, block_size }) => {
      const floats = new Float32Array(4 * Math.ceil(block_size / 16));
      for (const member of types[type].members) {
        const target = member.type === 'int' ? new Int32Array(floats.buffer) : floats;
        target.set([uniforms[member.name] ?? []].flat(), member.offset / 4);
      }
      return { binding, resource: { buffer: this.#buffer(floats, GPUBufferUsage.UNIFORM) } };
    });
    const images = separate_images.map(({ name, binding }) => ({
      binding,
      resource: this.#once(textures[name], () => this.#texture(textures[name])),
    }));
    return this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: [...blocks, ...images] });
  }

  /**
   * Draws renderers, each with its `matrix`, by queue and then from the farthest, and gives sRGB bytes, three a pixel,
   * top row first. `views` has a matrix for each eye, of which `eye` is drawn. `size` is a multiple of 64.
   */
  async draw(renderers, shot) {
    const { size, views, eye = 0, background = 0, globals = {}, samples = 1, isReversed = true } = shot;
    const keywords = [...(shot.keywords ?? []), ...this.defines, ...(isReversed ? ['UNITY_REVERSED_Z=1'] : [])];
    const { device } = this;
    device.pushErrorScope('validation');
    const target = (format, sampleCount) =>
      device.createTexture({
        size: [size, size],
        format,
        sampleCount,
        usage: GPUTextureUsage.RENDER_ATTACHMENT | (sampleCount > 1 ? 0 : GPUTextureUsage.COPY_SRC),
      });
    const format = samples > 1 ? 'rgba8unorm-srgb' : 'rgba16float';
    const picture = target(format, 1);
    const color =
      samples > 1
        ? { view: target(format, samples).createView(), resolveTarget: picture.createView() }
        : { view: picture.createView() };
    const grey = toLinear(background);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ ...color, clearValue: [grey, grey, grey, 1], loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: {
        view: target('depth32float', samples).createView(),
        depthClearValue: isReversed ? 0 : 1,
        depthLoadOp: 'clear',
        depthStoreOp: 'discard',
      },
    });

    const placed = renderers.map(({ matrix = mat4.identity([]), ...renderer }) => {
      const distance = vec3.length(vec3.transformMat4([], renderer.mesh.center, mat4.multiply([], views[0], matrix)));
      return { ...renderer, matrix, distance };
    });
    for (const { mesh, shader, floats, textures, matrix } of placed.sort(
      (a, b) => a.queue - b.queue || b.distance - a.distance,
    )) {
      const object = { unity_ObjectToWorld: matrix, unity_WorldToObject: mat4.invert([], matrix) };
      const uniforms = { ...cameraUniforms({ ...shot, isReversed }), ...object, ...floats, ...globals };
      const indices = this.#once(mesh.indices, () => this.#buffer(mesh.indices, GPUBufferUsage.INDEX));
      pass.setIndexBuffer(indices, mesh.indices.BYTES_PER_ELEMENT === 2 ? 'uint16' : 'uint32');
      pass.setVertexBuffer(
        0,
        this.#once(mesh.positions, () => this.#buffer(mesh.positions, GPUBufferUsage.VERTEX)),
      );
      for (const each of shader.passes.filter(({ isShadowCaster }) => !isShadowCaster)) {
        const compiled = this.#pipeline(shader, each, { keywords, isReversed, samples });
        pass.setPipeline(compiled.pipeline);
        pass.setBindGroup(0, this.#bind(compiled, textures, uniforms));
        pass.drawIndexed(mesh.indices.length, 1, 0, 0, eye);
      }
    }
    pass.end();

    const bytesPerRow = size * (samples > 1 ? 4 : 8);
    const buffer = device.createBuffer({
      size: bytesPerRow * size,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
    });
    encoder.copyTextureToBuffer({ texture: picture }, { buffer, bytesPerRow }, [size, size]);
    device.queue.submit([encoder.finish()]);
    const error = await device.popErrorScope();
    if (error) throw new Error(error.message);
    await buffer.mapAsync(GPUMapMode.READ);
    const values = new (samples > 1 ? Uint8Array : Uint16Array)(buffer.getMappedRange());
    return Uint8ClampedArray.from({ length: 3 * size * size }, (_, at) => {
      const [row, column] = [Math.floor(at / 3 / size), Math.floor(at / 3) % size];
      const value = values[4 * ((size - 1 - row) * size + column) + (at % 3)];
      return samples > 1 ? value : 255 * toDisplay(fromHalf(value));
    });
  }
}

/** PSNR in dB. The error of every pixel is shared among those that `expected` covers. */
export function likeness(expected, got, background = 0) {
  let [error, covered] = [0, 0];
  for (let at = 0; at < expected.length; at += 3) {
    covered += [0, 1, 2].some((channel) => Math.abs(expected[at + channel] - 255 * background) > 2);
    for (let channel = at; channel < at + 3; channel++) error += ((expected[channel] - got[channel]) / 255) ** 2 / 3;
  }
  return 10 * Math.log10(covered / error);
}
