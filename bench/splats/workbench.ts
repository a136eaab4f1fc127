import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { type Command, execute, vrkiln } from '../measure.ts';
import type { SuiteSettings } from '../suite.ts';

const SAMPLE_SPLATS = 100_000;
const HEADER_END = 'end_header\n';

/** The inputs, folders and commands that the splat comparisons share. */
export class Workbench {
  readonly out: string;
  readonly peer: string | undefined;

  constructor(private readonly settings: SuiteSettings) {
    this.out = this.path('out');
    this.peer = settings.options.resplat2;
  }

  path(name: string): string {
    return join(this.settings.scratch, name);
  }

  readonly reset = (): void => {
    rmSync(this.out, { recursive: true, force: true });
    mkdirSync(this.out);
  };

  /** A degree-3 capture of which 70% is opaque: a real one tiled, or without the shared material the sample. */
  async capture(name: string, count: number, seed = 1): Promise<string> {
    const { shared } = this.settings;
    const path = this.path(name);
    if (shared) {
      const source = join(shared, 'corpus/splats/brush-leica.ply');
      await execute([process.execPath, join(shared, 'tools/tile-splats.mjs'), source, `${count}`, path, `${seed}`]);
      return path;
    }
    const distinct = Math.min(count, SAMPLE_SPLATS);
    const file = sampleCapturePly(distinct);
    const rows = file.subarray(file.indexOf(HEADER_END) + HEADER_END.length);
    writeFileSync(path, file.toString('latin1', 0, file.length - rows.length).replace(/vertex \d+/, `vertex ${count}`));
    for (let left = count; left > 0; left -= distinct) {
      appendFileSync(path, rows.subarray(0, (left * rows.length) / distinct));
    }
    return path;
  }

  /** The four assets and the quad PLY, and with them the material, prefab, hashes and report. */
  convert(input: string, ...flags: string[]): Command {
    return vrkiln(
      'convert',
      input,
      '--to',
      'slapsplat,quads',
      '--set',
      'slapsplat.sh=true',
      '--out',
      this.out,
      ...flags,
    );
  }

  /** The arguments of `resplat2` for the same five files. */
  upstreamArguments(input: string, name = 'upstream'): string[] {
    const suffixes = ['quads.ply', 'image.asset', 'mesh.asset', 'order.asset', 'sh.asset'];
    return [input, ...suffixes.map((suffix) => join(this.out, `${name}.${suffix}`))];
  }
}
