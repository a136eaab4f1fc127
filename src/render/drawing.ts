import type { Color } from '../data/model/color.ts';
import type { Cloud, Sight } from './gaussian-layer.ts';
import { GaussianPasses } from './gaussian-passes.ts';
import { COLOR_FORMAT, isLlvmpipe, type Layer, type Toolkit } from './layer.ts';
import resolveShader from './resolve.wgsl';
import restoreAlphaShader from './restore-alpha.wgsl';
import type { Area } from './screen-area.ts';
import { type Paced, Submissions } from './submissions.ts';
import type { LayerPass, Targets } from './targets.ts';
import wholePictureShader from './whole-picture.wgsl';

export interface Drawable {
  layers: Layer[];
  clouds: Cloud[];
}

type Step = (pass: GPURenderPassEncoder) => void;

/** The passes of one picture. `viewGroup` is already aimed as `sight` says. */
export class Drawing {
  readonly #submissions: Submissions;
  readonly #gaussians: GaussianPasses;

  constructor(
    private readonly toolkit: Toolkit,
    private readonly targets: Targets,
    private readonly viewGroup: GPUBindGroup,
    private readonly scene: Drawable,
    private readonly sight: Sight,
  ) {
    this.#submissions = new Submissions(toolkit.device);
    this.#gaussians = new GaussianPasses(toolkit, targets, this.#submissions, scene.clouds);
    for (const layer of scene.layers) layer.prepare?.(this.#submissions.encoder, sight);
  }

  /** Fills the targets' frame with the picture. */
  *picture([red, green, blue, opacity]: Color): Paced {
    const { layers, clouds } = this.scene;
    const clearValue: Color = [red, green, blue, 0];
    const onTransparent = opacity === 0;
    const restores = onTransparent && layers.some((layer) => layer.usesAlphaToCoverage);
    const opaque = restores ? [this.#drawOpaque, this.#restoreAlpha] : [this.#drawOpaque];
    if (clouds.length === 0) {
      const strips = isLlvmpipe(this.toolkit.device) && this.sight.strips;
      const ending: LayerPass = strips ? { keep: true } : { resolveTo: 'resolved' };
      yield* this.#firstPass({ clearValue, ...ending }, ...opaque, this.#drawBlended);
      if (strips) this.#resolveStrips(strips, clearValue);
      this.#submit('resolved');
      return;
    }
    if (layers.length === 0) {
      this.targets.beginFlatPass(this.#submissions.encoder, ['resolved'], clearValue).end();
      yield* this.#gaussians.blend(this.sight, false);
    } else {
      yield* this.#firstPass({ clearValue, resolveTo: 'opaque', keep: true }, ...opaque);
      yield* this.#blendAmongSolids(this.sight);
      const layBehind: Step = (pass) => this.#gaussians.layBehind(pass, onTransparent);
      this.#pass({ resolveTo: 'resolved' }, layBehind, this.#drawBlended);
    }
    this.#gaussians.layFront(onTransparent);
    this.#submit('mixed');
  }

  /** Fills the `front` sheet alone. */
  *gaussians(): Paced {
    yield* this.#gaussians.blend(this.sight, false);
    this.#submit();
  }

  /** Fills the frame with floats, as probe.wgsl says. */
  *depths(): Paced {
    yield* this.#firstPass({ clearValue: [0, 0, 0, 0], keep: true }, this.#drawOpaque);
    yield* this.#blendAmongSolids({ ...this.sight, paintsNearness: true });
    this.#gaussians.probe();
    this.#submit('probe');
  }

  *#blendAmongSolids(sight: Sight): Paced {
    this.#pass({ glass: true, keep: true }, (pass) => this.#drawBlended(this.toolkit.depthOnly(pass)));
    yield* this.#gaussians.blend(sight, true);
  }

  /** The layers' slices, and then `steps`. */
  *#firstPass({ clearValue, ...options }: LayerPass, ...steps: Step[]): Paced {
    const slices = this.scene.layers.flatMap((layer) => layer.slices ?? []);
    for (const [index, slice] of slices.entries()) {
      this.#pass({ clearValue: index === 0 ? clearValue : undefined, keep: true }, slice);
      yield this.#submit();
    }
    this.#pass({ ...options, clearValue: slices.length === 0 ? clearValue : undefined }, ...steps);
  }

  #pass(options: LayerPass, ...steps: Step[]): void {
    const pass = this.targets.beginLayerPass(this.#submissions.encoder, options);
    pass.setBindGroup(0, this.viewGroup);
    for (const step of steps) step(pass);
    pass.end();
  }

  /** A pass's own resolve takes the empty pixels too, and llvmpipe pays as much for those. */
  #resolveStrips(strips: Area[], clearValue: Color): void {
    const { toolkit, targets } = this;
    const { area } = this.sight;
    const layout = toolkit.texturesLayout(1, true);
    const fragment = { targets: [{ format: COLOR_FORMAT }] };
    const pass = targets.beginFlatPass(this.#submissions.encoder, ['resolved'], clearValue);
    pass.setPipeline(toolkit.flatPipeline('resolve', wholePictureShader + resolveShader, [layout], fragment));
    pass.setBindGroup(0, toolkit.bindGroup(layout, targets.view('color')));
    for (const { left, top, width, height } of strips) {
      pass.setScissorRect(left - area.left, top - area.top, width, height);
      pass.draw(3);
    }
    pass.end();
  }

  #submit(result?: 'resolved' | 'mixed' | 'probe'): void {
    if (result) this.targets.copyToFrame(this.#submissions.encoder, result);
    this.#submissions.submit();
  }

  readonly #drawOpaque: Step = (pass) => {
    for (const layer of this.scene.layers) layer.draw(pass);
  };

  readonly #drawBlended: Step = (pass) => {
    for (const layer of this.scene.layers) layer.drawBlended?.(pass);
  };

  readonly #restoreAlpha: Step = (pass) => {
    const pipeline = this.toolkit.pipeline('restore alpha', () => ({
      code: wholePictureShader + restoreAlphaShader,
      layouts: [],
      vertex: {},
      fragment: {},
      blended: true,
      depthCompare: 'less',
      writeMask: GPUColorWrite.ALPHA,
    }));
    pass.setPipeline(pipeline);
    pass.draw(3);
  };
}
