import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { loadSharp } from '../../src/formats/image/sharp.ts';
import { type Command, execute, printFigure, race, vrkiln } from '../measure.ts';
import type { Suite } from '../suite.ts';

const SAMPLE_SPLATS = 271_000;
/** From the subject's middle to the eye, in its diagonals. */
const EYE: vec3 = [0.45, 0.35, 0.9];

/** A camera in upright axes that has the subject about filling the picture. */
function cameraFor(capture: string): vec3[] {
  const [node, ...args] = vrkiln('inspect', capture, '--json', '--set', 'up=-y');
  const { min, max } = JSON.parse(execFileSync(node, args, { encoding: 'utf8' })).subjectBounds;
  const target = vec3.lerp([], min, max, 0.5);
  return [vec3.scaleAndAdd([], target, EYE, vec3.distance(min, max)), target];
}

async function decibels(first: string, second: string): Promise<number> {
  const [ours, theirs] = await Promise.all(
    [first, second].map((path) => loadSharp()(path).removeAlpha().raw().toBuffer()),
  );
  const squares = ours.reduce((sum, byte, at) => sum + (byte - theirs[at]) ** 2, 0);
  return 10 * Math.log10((255 ** 2 * ours.length) / squares);
}

async function compare(capture: string, peerPath: string, rounds: number, scratch: string): Promise<void> {
  const [eye, target] = cameraFor(capture);
  const [png, webp] = ['ours.png', 'theirs.webp'].map((name) => join(scratch, name));
  const ours = vrkiln(
    'render',
    capture,
    '-o',
    png,
    '--set=up=-y',
    '--background=000000',
    `--eye=${eye}`,
    `--target=${target}`,
  );
  const inPeerAxes = ([x, y, z]: vec3): string => [-x, y, -z].join();
  const camera = [`--camera-pos=${inPeerAxes(eye)}`, `--camera-target=${inPeerAxes(target)}`, '--camera-fov=45'];
  const theirs: Command = [
    process.execPath,
    peerPath,
    '--quiet',
    '--overwrite',
    capture,
    ...camera,
    '--camera-near=0.001',
    '--resolution=960x720',
    webp,
  ];
  const times = await race({ ours: () => execute(ours), theirs: () => execute(theirs) }, { rounds });
  printFigure(`${basename(capture)} at 960 x 720, whole process`, times.ours, 'ms');
  printFigure('  against splat-transform', times.theirs / times.ours, 'x');
  printFigure('  agreement with its picture', await decibels(png, webp), 'dB');
}

export const suite: Suite = {
  options: {
    'splat-transform': "splat-transform's bin/cli.mjs. With no GPU, VK_ICD_FILENAMES must name SwiftShader for it",
    captures: 'PLY files, separated by commas (default: a generated one)',
    rounds: 'How often each is timed (default: 3)',
  },
  async run({ options: { splatTransform, captures, rounds = '3' }, scratch }) {
    if (!splatTransform) return console.log('  Left out: it needs --splat-transform.');
    const sample = join(scratch, 'sample.ply');
    if (!captures) writeFileSync(sample, sampleCapturePly(SAMPLE_SPLATS));
    for (const capture of captures?.split(',') ?? [sample])
      await compare(capture, splatTransform, Number(rounds), scratch);
  },
};
