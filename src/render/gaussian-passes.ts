import { vec3 } from 'gl-matrix';
import type { Color } from '../data/model/color.ts';
import { eyeOf } from './camera.ts';
import rangeShader from './depth-range.wgsl';
import { type Cloud, ellipsesLayout, type Sight, viewportOf } from './gaussian-layer.ts';
import mixShader from './gaussian-mix.wgsl';
import blendShader from './gaussians.wgsl';
import { COLOR_FORMAT, OVER, type Toolkit } from './layer.ts';
import probeShader from './probe.wgsl';
import recordsShader from './splat-records.wgsl';
import srgbShader from './srgb.wgsl';
import type { Paced, Submissions } from './submissions.ts';
import { RANGE_FORMAT, sheetFormat, type TargetName, type Targets } from './targets.ts';
import wholePictureShader from './whole-picture.wgsl';

const CLEAR: Color = [0, 0, 0, 0];

/**
 * Gaussians are blended into sheets of floats, which are then laid over the picture. Among other layers there
 * are two sheets: `front` has what is nearer than every surface, and `behind` has what shows through glass
 * or past a mesh's edge.
 */
export class GaussianPasses {
  constructor(
    private readonly toolkit: Toolkit,
    private readonly targets: Targets,
    private readonly submissions: Submissions,
    private readonly clouds: Cloud[],
  ) {}

  /** Fills the `front` sheet, or both if the targets hold the depths of other layers. */
  *blend(sight: Sight, amongSolids: boolean): Paced {
    const { toolkit, targets, submissions } = this;
    const eye = eyeOf(sight.orbit);
    const clouds = this.clouds.toSorted((a, b) => vec3.distance(b.middle(), eye) - vec3.distance(a.middle(), eye));
    const counts = clouds.map((cloud) => cloud.project(submissions.encoder, sight));
    if (amongSolids) this.#measure('range', rangeShader, toolkit.texturesLayout(2, true), ['depth', 'glassDepth']);

    const sheets = amongSolids ? (['front', 'behind'] as const) : (['front'] as const);
    const layouts = [ellipsesLayout(toolkit), ...(amongSolids ? [toolkit.texturesLayout(1)] : [])];
    const target = { format: sheetFormat(toolkit.device), blend: OVER };
    const pipeline = toolkit.flatPipeline(`blend Gaussians ${amongSolids}`, recordsShader + blendShader, layouts, {
      entryPoint: amongSolids ? 'amongSolids' : 'alone',
      targets: sheets.map(() => target),
    });
    const begin = (clearValue?: Color): GPURenderPassEncoder => {
      const begun = targets.beginFlatPass(submissions.encoder, sheets, clearValue);
      begun.setPipeline(pipeline);
      begun.setViewport(...viewportOf(toolkit, sight.area), 0, 1);
      if (amongSolids) begun.setBindGroup(1, toolkit.bindGroup(layouts[1], targets.view('range')));
      return begun;
    };

    let [pass, room] = [begin(CLEAR), toolkit.sliceTriangles];
    for (const [index, cloud] of clouds.entries()) {
      for (let first = 0, length = 0; first < counts[index]; first += length, room -= length) {
        if (room === 0) {
          pass.end();
          yield submissions.submit();
          [pass, room] = [begin(), toolkit.sliceTriangles];
        }
        length = Math.min(room, counts[index] - first);
        pass.setBindGroup(0, cloud.ellipses);
        pass.draw(length * 3, 1, first * 3);
      }
    }
    pass.end();
  }

  /** Lays the `behind` sheet over the opaque layers, within their pass. */
  layBehind(pass: GPURenderPassEncoder, onTransparent: boolean): void {
    const constants = this.#mixing(onTransparent);
    const layout = this.toolkit.texturesLayout(3);
    const pipeline = this.toolkit.pipeline(`Gaussians behind ${Object.values(constants)}`, () => ({
      code: wholePictureShader + srgbShader + mixShader,
      layouts: [layout],
      vertex: {},
      fragment: { entryPoint: 'behind', constants },
      depthWrite: false,
    }));
    const views = (['behind', 'opaque', 'range'] as const).map((name) => this.targets.view(name));
    pass.setPipeline(pipeline);
    pass.setBindGroup(1, this.toolkit.bindGroup(layout, ...views));
    pass.draw(3);
  }

  /** Lays the `front` sheet over the `resolved` picture, into `mixed`. */
  layFront(onTransparent: boolean): void {
    const { toolkit, targets } = this;
    const constants = this.#mixing(onTransparent);
    const layouts = [toolkit.texturesLayout(0), toolkit.texturesLayout(2)];
    const code = wholePictureShader + srgbShader + mixShader;
    const fragment = { entryPoint: 'front', constants, targets: [{ format: COLOR_FORMAT }] };
    const pass = targets.beginFlatPass(this.submissions.encoder, ['mixed'], CLEAR);
    pass.setPipeline(toolkit.flatPipeline(`Gaussians in front ${Object.values(constants)}`, code, layouts, fragment));
    pass.setBindGroup(0, toolkit.bindGroup(layouts[0]));
    pass.setBindGroup(1, toolkit.bindGroup(layouts[1], targets.view('front'), targets.view('resolved')));
    pass.draw(3);
    pass.end();
  }

  /** Puts the `front` sheet and the surfaces' depths together, in floats that can be read back. */
  probe(): void {
    this.#measure('probe', probeShader, this.toolkit.texturesLayout(2), ['front', 'range']);
  }

  #measure(into: 'range' | 'probe', code: string, layout: GPUBindGroupLayout, from: TargetName[]): void {
    const { toolkit, targets } = this;
    const pass = targets.beginFlatPass(this.submissions.encoder, [into], CLEAR);
    const fragment = { targets: [{ format: RANGE_FORMAT }] };
    pass.setPipeline(toolkit.flatPipeline(`measure ${into}`, wholePictureShader + code, [layout], fragment));
    pass.setBindGroup(0, toolkit.bindGroup(layout, ...from.map((name) => targets.view(name))));
    pass.draw(3);
    pass.end();
  }

  #mixing(onTransparent: boolean): Record<string, number> {
    return { inLinearLight: Number(this.clouds[0].inLinearLight), onTransparent: Number(onTransparent) };
  }
}
