import { COLOR_FORMAT, type Uploads } from './layer.ts';
import mipmapShader from './mipmap.wgsl';
import type { SceneTexture } from './scene.ts';

/** Uploads a texture with all its mipmaps. */
export function uploadTexture(uploads: Uploads, { width, height, pixels }: SceneTexture): GPUTextureView {
  const { toolkit } = uploads;
  const { device } = toolkit;
  const mipLevelCount = 32 - Math.clz32(Math.max(width, height));
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
  const texture = uploads.texture({ size: [width, height], format: COLOR_FORMAT, mipLevelCount, usage });
  device.queue.writeTexture({ texture }, pixels, { bytesPerRow: width * 4 }, [width, height]);

  const encoder = device.createCommandEncoder();
  for (let level = 1; level < mipLevelCount; level++) {
    const pipeline = toolkit.once('mipmap', () => {
      const module = device.createShaderModule({ code: mipmapShader });
      return device.createRenderPipeline({
        layout: 'auto',
        vertex: { module },
        fragment: { module, targets: [{ format: COLOR_FORMAT }] },
      });
    });
    const sampler = toolkit.once('bilinear', () => device.createSampler({ minFilter: 'linear', magFilter: 'linear' }));
    const [larger, view] = [level - 1, level].map((baseMipLevel) =>
      texture.createView({ baseMipLevel, mipLevelCount: 1 }),
    );
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
    pass.setPipeline(pipeline);
    const entries = [larger, sampler].map((resource, binding) => ({ binding, resource }));
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.draw(3);
    pass.end();
  }
  device.queue.submit([encoder.finish()]);
  return texture.createView();
}
