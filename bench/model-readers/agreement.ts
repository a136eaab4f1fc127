import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { messageOf } from '../../src/core/errors.ts';
import type { Bounds } from '../../src/core/geometry.ts';
import { transformMesh } from '../../src/data/model/bake.ts';
import { boundsOf } from '../../src/data/model/bounds.ts';
import { decodeFbx } from '../../src/formats/fbx/index.ts';
import { printFigure } from '../measure.ts';

/** Of the box's diagonal. */
const TOLERANCE = 1e-4;

interface Description extends Bounds {
  triangles: number;
}

/** What the `--ufbx` program prints for each file; docs/model-files.md gives the details. */
export function describeWithUfbx(
  program: string,
  rounds: number,
  paths: string[],
): ((Description & { ms: number }) | null)[] {
  const output = execFileSync(program, [String(rounds), ...paths], { encoding: 'utf8' });
  return output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

function describe(path: string): Description {
  const { nodes, meshes } = decodeFbx(readFileSync(path));
  const placed = nodes.flatMap(({ mesh, world }) => (mesh === undefined ? [] : [transformMesh(meshes[mesh], world)]));
  const triangles = placed.reduce((sum, { indices }) => sum + indices.length / 3, 0);
  return { triangles, ...boundsOf(placed.map(({ positions }) => positions)) };
}

/** Empty where they agree. */
function disagreement(path: string, expected: Description | null): string {
  if (!expected) return 'ufbx does not load it';
  try {
    const { triangles, min, max } = describe(path);
    if (triangles !== expected.triangles) return `${triangles} triangles, not ${expected.triangles}`;
    const error = vec3.distance(min, expected.min) + vec3.distance(max, expected.max);
    return triangles === 0 || error <= TOLERANCE * vec3.distance(min, max) ? '' : 'other bounds';
  } catch (error) {
    return messageOf(error);
  }
}

/** Every FBX that an exporter wrote counts, whatever its version, except those that the tests already use. */
export function printAgreement(dataFolder: string, program: string, shared: string | undefined): void {
  const names = readdirSync(dataFolder)
    .filter((name) => name.endsWith('.fbx') && !name.startsWith('synthetic_'))
    .filter((name) => !shared || !existsSync(join(shared, 'corpus/fbx-conformance', name)));
  const paths = names.map((name) => join(dataFolder, name));
  const expected = describeWithUfbx(program, 1, paths);
  const faults = paths.map((path, index) => disagreement(path, expected[index]));
  for (const [index, fault] of faults.entries()) if (fault) console.log(`    ${names[index]}: ${fault}`);

  const supported = faults.filter((_, index) => !/_[1-5]\d00_/.test(names[index]));
  for (const [label, group] of Object.entries({ 'all versions': faults, '6100 and later': supported })) {
    const agreeing = group.filter((fault) => !fault).length;
    printFigure(`agree with ufbx, ${label} (${agreeing} of ${group.length})`, (100 * agreeing) / group.length, '%');
  }
}
