import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { portablePath } from '../../src/core/paths.ts';
import { type Command, execute, printFigure, race, vrkiln } from '../measure.ts';
import type { Library } from './library.ts';
import { canDraw, drawAll, type Peer } from './peer.ts';

/** Writes a manifest for a picture of each model, and gives the command that runs it. */
export function pictureRun(models: string[], scratch: string, output = 'png'): Command {
  const manifest = join(scratch, 'avatars.yaml');
  const job = { models: models.map((model) => portablePath(scratch, model)), outputs: [output] };
  writeFileSync(manifest, JSON.stringify({ jobs: { avatars: job } }));
  return vrkiln('run', manifest);
}

export const clearOutputs = (scratch: string): void => rmSync(join(scratch, 'out'), { recursive: true, force: true });

/** A peer is timed on the avatars that it can draw, and is not charged for the rest. */
export async function compareSpeed(
  { models, distinct }: Library,
  peers: Peer[],
  { rounds, output, target }: { rounds: number; output: string; target: number },
  scratch: string,
): Promise<void> {
  const command = pictureRun(models, scratch, output);
  const contenders: Record<string, () => Promise<void>> = { vrkiln: () => execute(command) };
  const counts: Record<string, number> = { vrkiln: models.length };
  for (const peer of peers) {
    const inputs = models.map(peer.prepare);
    const able: boolean[] = [];
    for (const input of inputs.slice(0, distinct)) able.push(await canDraw(peer, input));
    const drawable = inputs.filter((_, index) => able[index % distinct]);
    contenders[peer.name] = () => drawAll(peer, drawable);
    counts[peer.name] = drawable.length;
  }
  const times = await race(contenders, { rounds, reset: () => clearOutputs(scratch) });
  const rateOf = (name: string): number => (counts[name] * 1000) / times[name];
  for (const name of Object.keys(times)) {
    printFigure(`${name}, ${counts[name]} of ${models.length} avatars to ${output}`, rateOf(name), 'avatars/s');
  }
  if (peers.length === 0) return;
  printFigure(
    `vrkiln over the faster peer (target ${target})`,
    rateOf('vrkiln') / Math.max(...peers.map(({ name }) => rateOf(name))),
    'x',
  );
}
