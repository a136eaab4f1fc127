import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ksplatOf } from '../../src/cli/samples/capture-formats/ksplat.ts';
import { decodeSplats, type Splats } from '../../src/library/splats.ts';
import { type Command, execute, peakMegabytes, printFigure, race, vrkiln } from '../measure.ts';
import { differences, loadSplats } from '../splats/differences.ts';
import type { Suite } from '../suite.ts';

const SPLATS = 1_000_000;
const KSPLAT_SECTION_SPLATS = 10_000;
const OUTPUTS = ['ply', 'splat', 'spz'];

type Peer = (...args: string[]) => Command;

/** Level 0 is the peer's best: it takes over 20 s for a million splats in half floats. */
function largeKsplatOf({ rows, shDegree }: Splats): Buffer {
  const length = (rows.length / SPLATS) * KSPLAT_SECTION_SPLATS;
  const files = Array.from({ length: SPLATS / KSPLAT_SECTION_SPLATS }, (_, index) =>
    ksplatOf({ rows: rows.subarray(index * length, (index + 1) * length), shDegree }, 0),
  );
  const header = Buffer.from(files[0].subarray(0, 4096));
  for (const at of [4, 8, 12, 16]) header.writeUInt32LE(files.length * header.readUInt32LE(at), at);
  return Buffer.concat([
    header,
    ...files.map((file) => file.subarray(4096, 5120)),
    ...files.map((file) => file.subarray(5120)),
  ]);
}

/** The worst difference between our reading of each file and the peer's, which it writes as a PLY. */
async function printAgreement(paths: string[], peer: Peer, scratch: string): Promise<void> {
  const theirs = join(scratch, 'theirs.ply');
  for (const path of paths) {
    await execute(peer(path, '--ply-logit-opacity', theirs));
    // The peer leaves an SPZ's axes as they are stored.
    const options = path.endsWith('.spz') ? ({ up: '-y' } as const) : {};
    const figures = Object.entries(differences(await loadSplats(path, options), await loadSplats(theirs, options)));
    console.log(
      `  ${basename(path).padEnd(28)} ${figures.map(([name, worst]) => `${name} ${worst.toExponential(0)}`).join(', ')}`,
    );
  }
}

/** Each large input, by name, with the way to make it. */
function largeInputs(shared: string, peer: Peer, scratch: string): Record<string, () => Promise<string>> {
  const tiled = join(scratch, 'tiled.ply');
  const leica = join(shared, 'corpus/splats/brush-leica.ply');
  let tiling: Promise<void> | undefined;
  async function ply(): Promise<string> {
    tiling ??= execute([process.execPath, join(shared, 'tools/tile-splats.mjs'), leica, String(SPLATS), tiled]);
    await tiling;
    return tiled;
  }
  const converted =
    (name: string, ...flags: string[]) =>
    async (): Promise<string> => {
      await execute(peer(await ply(), ...flags, join(scratch, name)));
      return join(scratch, name);
    };
  return {
    ply,
    'compressed ply': converted('tiled.compressed.ply'),
    'spz 3': converted('tiled.spz', '--spz-version', '3'),
    'spz 4': converted('tiled.spz'),
    splat: converted('tiled.splat'),
    glb: converted('tiled.glb'),
    async ksplat() {
      const path = join(scratch, 'tiled.ksplat');
      writeFileSync(path, largeKsplatOf(await decodeSplats(readFileSync(await ply()))));
      return path;
    },
    'sog (playbot)': async () => join(shared, 'corpus/splats/playbot-lod0/meta.json'),
  };
}

async function timeConversion(label: string, input: string, output: string, peer: Peer, out: string): Promise<void> {
  const ours = vrkiln('convert', input, '--to', output, '--out', out);
  const theirs = peer(input, join(out, `theirs.${output}`));
  function reset(): void {
    rmSync(out, { recursive: true, force: true });
    mkdirSync(out);
  }
  const times = await race(
    { theirs: () => execute(theirs), ours: () => execute(ours) },
    { rounds: output === 'spz' ? 1 : 5, reset },
  );
  reset();
  const megabytes = await peakMegabytes(ours);
  const file = readdirSync(out).find((name) => name.endsWith(`.${output}`)) ?? '';
  const size = statSync(join(out, file)).size / 1e6;
  const detail = `${times.ours.toFixed(0)} ms against ${times.theirs.toFixed(0)}, ${megabytes.toFixed(0)} MB, writes ${size.toFixed(1)} MB`;
  printFigure(label, times.theirs / times.ours, `x (${detail})`);
}

export const suite: Suite = {
  options: {
    'splat-transform': "The path of @playcanvas/splat-transform's bin/cli.mjs",
    conversions: 'Times only the splat conversions that match this, such as "sog.* to ply"',
  },
  async run({ options, shared, scratch }) {
    const peerPath = options.splatTransform;
    if (!peerPath || !shared) {
      console.log('  Left out: it needs --splat-transform and VRKILN_SHARED.');
      return;
    }
    const peer: Peer = (...args) => [process.execPath, peerPath, '--quiet', '--overwrite', ...args];
    const corpus = join(shared, 'corpus/splats');

    if (!options.conversions) {
      const own = join(scratch, 'own');
      await execute(vrkiln('convert', join(corpus, 'brush-yashica.ply'), '--to', OUTPUTS.join(), '--out', own));
      const leica = await decodeSplats(readFileSync(join(corpus, 'brush-leica.ply')));
      for (const level of [0, 1, 2]) writeFileSync(join(own, `level-${level}.ksplat`), ksplatOf(leica, level));
      // The peer refuses the PLY with trailing bytes.
      const captures = (folder: string): string[] =>
        readdirSync(folder)
          .filter((name) => /^(?!inria).*\.(ply|spz|sog|k?splat|glb)$/.test(name))
          .map((name) => join(folder, name));
      await printAgreement(
        [...captures(corpus), join(corpus, 'playbot-lod0/meta.json'), ...captures(own)],
        peer,
        scratch,
      );
    }

    for (const [name, make] of Object.entries(largeInputs(shared, peer, scratch))) {
      const outputs = OUTPUTS.filter((output) => new RegExp(options.conversions ?? '').test(`${name} to ${output}`));
      const input = outputs.length > 0 ? await make() : '';
      for (const output of outputs)
        await timeConversion(`${name} to ${output}`, input, output, peer, join(scratch, 'out'));
    }
  },
};
