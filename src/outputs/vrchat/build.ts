import { subjectOf } from '../../capture/subject/subject.ts';
import { colliderMesh, videoBytesOf } from '../../capture/vrchat/assets.ts';
import { colliderOf } from '../../capture/vrchat/collider/collider.ts';
import { downloadOf, levelsFor } from '../../capture/vrchat/levels.ts';
import { MOST_SPLATS, type VrchatOptions } from '../../capture/vrchat/options.ts';
import type { OutputContext } from '../../core/context.ts';
import type { Capture } from '../../data/splat/source.ts';
import { type PlatformEntry, sidecarText } from '../../formats/vrchat/sidecar.ts';
import { UnityFiles } from '../../unity/write/files.ts';
import { addPlatform } from './platform.ts';

const COLLIDER = '.collider.asset';

export async function build(capture: Capture, options: VrchatOptions, context: OutputContext): Promise<void> {
  if (capture.count > MOST_SPLATS) {
    context.warn('splats-merged', `Its ${capture.count} splats were merged to the ${MOST_SPLATS} that a prefab holds.`);
  }
  const files = await UnityFiles.open(context, { ...options, isNoisy: true });
  const collider = options.collider ? await colliderOf(capture, context) : null;
  if (collider) await files.add(COLLIDER, colliderMesh(files.objectName(COLLIDER), collider));
  else if (options.collider)
    context.warn('no-collider', 'Nothing in it is solid enough to stand on, so it has no collider.');

  const setting = {
    subject: await subjectOf(capture, context),
    collider: collider && files.reference(COLLIDER, 'mesh'),
  };
  const entries: PlatformEntry[] = [];
  const platforms: Record<string, unknown> = {};
  for (const platform of options.platforms) {
    const levels = await levelsFor(capture, platform, options, context);
    entries.push(await context.stage('write', () => addPlatform(files, platform, levels, setting, context)));
    platforms[platform] = {
      look: levels[0].look,
      splats: levels[0].count,
      downloadBytes: downloadOf(levels) + (collider?.downloadBytes ?? 0),
      videoBytes: levels.reduce((sum, level) => sum + videoBytesOf(level), 0),
      likeness: levels[0].likeness,
      ...(levels.length > 1 && { lodSplats: levels.map(({ count }) => count) }),
    };
  }
  await files.finish();
  await context.write(
    '.vrchat.json',
    sidecarText(entries, options.unitypackage ? `${context.name}.unitypackage` : undefined),
  );
  context.addStats({ platforms, ...(collider && { colliderTriangles: collider.indices.length / 3 }) });
}
