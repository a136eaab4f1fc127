import type { Cloud, Sight } from './gaussian-layer.ts';
import { GaussianPasses } from './gaussian-passes.ts';
import type { Layer, Toolkit } from './layer.ts';
import restoreAlphaShader from './restore-alpha.wgsl';
import type { Rgba } from './scene.ts';
import type { LayerPass, Targets } from './targets.ts';
import wholePictureShader from './whole-picture.wgsl';

export interface Drawable {
  layers: Layer[];
  clouds: Cloud[];
}

type Step = (pass: GPURenderPassEncoder) => void;

/** The passes of one submission. `viewGroup` is already aimed as `sight` says. */
export class Drawing {
  readonly #encoder: GPUCommandEncoder;
  readonly #gaussians: GaussianPasses;

  constructor(
    private readonly toolkit: Toolkit,
    private readonly targets: Targets,
    private readonly viewGroup: GPUBindGroup,
    private readonly scene: Drawable,
    private readonly sight: Sight,
  ) {
    this.#encoder = toolkit.device.createCommandEncoder();
    this.#gaussians = new GaussianPasses(toolkit, targets, this.#encoder, scene.clouds);
    for (const layer of scene.layers) layer.prepare?.(this.#encoder, sight.orbit);
  }

  /** Fills the targets' frame with the picture. */
  picture([red, green, blue, opacity]: Rgba): void {
    const { layers, clouds } = this.scene;
    const clearValue: Rgba = [red, green, blue, 0];
    const onTransparent = opacity === 0;
    const restores = onTransparent && layers.some((layer) => layer.usesAlphaToCoverage);
    const opaque = restores ? [this.#drawOpaque, this.#restoreAlpha] : [this.#drawOpaque];
    if (clouds.length === 0) {
      this.#pass({ clearValue, resolveTo: 'resolved' }, ...opaque, this.#drawBlended);
      this.#submit('resolved');
      return;
    }
    if (layers.length === 0) {
      this.targets.beginFlatPass(this.#encoder, ['resolved'], clearValue).end();
      this.#gaussians.blend(this.sight, false);
    } else {
      this.#pass({ clearValue, resolveTo: 'opaque', keep: true }, ...opaque);
      this.#blendAmongSolids(this.sight);
      const layBehind: Step = (pass) => this.#gaussians.layBehind(pass, onTransparent);
      this.#pass({ resolveTo: 'resolved' }, layBehind, this.#drawBlended);
    }
    this.#gaussians.layFront(onTransparent);
    this.#submit('mixed');
  }

  /** Fills the `front` sheet alone. */
  gaussians(): void {
    this.#gaussians.blend(this.sight, false);
    this.#submit();
  }

  /** Fills the frame with floats, as probe.wgsl says. */
  depths(): void {
    this.#pass({ clearValue: [0, 0, 0, 0], keep: true }, this.#drawOpaque);
    this.#blendAmongSolids({ ...this.sight, paintsNearness: true });
    this.#gaussians.probe();
    this.#submit('probe');
  }

  #blendAmongSolids(sight: Sight): void {
    this.#pass({ glass: true, keep: true }, (pass) => this.#drawBlended(this.toolkit.depthOnly(pass)));
    this.#gaussians.blend(sight, true);
  }

  #pass(options: LayerPass, ...steps: Step[]): void {
    const pass = this.targets.beginLayerPass(this.#encoder, options);
    pass.setBindGroup(0, this.viewGroup);
    for (const step of steps) step(pass);
    pass.end();
  }

  #submit(result?: 'resolved' | 'mixed' | 'probe'): void {
    if (result) this.targets.copyToFrame(this.#encoder, result);
    this.toolkit.device.queue.submit([this.#encoder.finish()]);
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
