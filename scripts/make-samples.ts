import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sampleAvatarFbx } from '../src/cli/samples/avatar.ts';
import { sampleAvatarVrm } from '../src/cli/samples/avatar-vrm.ts';
import { sampleCapturePly } from '../src/cli/samples/capture.ts';
import { sampleDrawingJson } from '../src/cli/samples/drawing.ts';
import { sampleWorldFiles } from '../src/cli/samples/world.ts';

// Writes the inputs of the manifests in `jobs/`.

const world = Object.entries(await sampleWorldFiles()).map(([path, content]) => [`Island/${path}`, content]);
const files: Record<string, string | Uint8Array> = {
  'captures/bonsai.ply': sampleCapturePly(),
  'avatars/mika.fbx': await sampleAvatarFbx({ seed: 1 }),
  'avatars/kiln-cat.vrm': await sampleAvatarVrm({ triangles: 30_000, textureSize: 1024 }),
  // As exporters leave them: vrkiln stands these up.
  'avatars/lying-down.fbx': await sampleAvatarFbx({ seed: 2, orientation: 'lying', centimetresPerUnit: 1 }),
  'avatars/upside-down.fbx': await sampleAvatarFbx({ seed: 3, orientation: 'upside-down', encoding: 'ascii' }),
  'strokes/drawing.json': sampleDrawingJson(),
  ...Object.fromEntries(world),
};

for (const [name, content] of Object.entries(files)) {
  const path = join('samples', name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
