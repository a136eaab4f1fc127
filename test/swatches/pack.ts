import { catalog } from '../../src/engine/catalog.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { describe, load } from '../../src/kinds/splats/load.ts';
import { build as buildQuads } from '../../src/outputs/quads/build.ts';
import { build as buildSlapsplat } from '../../src/outputs/slapsplat/build.ts';
import { sandbox } from '../support/sandbox.ts';
import '../support/text-modules.ts';

/** Builds `slapsplat` and `quads` on this thread, which is far quicker than the command line. */
export async function pack(ply, options = {}, jobOptions = {}) {
  const box = sandbox({ 'in.ply': ply });
  const slapsplat = catalog.splats.outputs.slapsplat.parse(options);
  const settings = { base: box.path(), name: 'a', destination: (suffix) => `a${suffix}` };
  const result = await standalone({ ...settings, requested: { slapsplat, quads: {} } }, async (context) => {
    const capture = await load(box.path('in.ply'), jobOptions, context);
    await buildSlapsplat(capture, slapsplat, context);
    await buildQuads(capture, {}, context);
    return describe(capture, context);
  });
  return { ...result, box, sidecar: box.path('a.slapsplat.json') };
}
