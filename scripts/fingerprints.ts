import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { type Metafile, transformSync } from 'esbuild';
import { cached } from '../src/core/cached.ts';
import { catalog, isPicture, KIND_NAMES } from '../src/engine/catalog.ts';
import { STATS_STEP } from '../src/engine/task/task.ts';

const KERNELS_USED = /(?<!\* .*)'#dist\/kernels\/([\w-]+)\.js'/g;
/** The bundler does not see these imports. */
const LIBRARIES_REQUIRED = /createRequire\(import\.meta\.url\)\('([^']+)'\)/g;

type ReadFile = (path: string) => Buffer;

function versionOf(specifier: string, read: ReadFile): string {
  const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0];
  return `${name}@${JSON.parse(read(`node_modules/${name}/package.json`).toString()).version}`;
}

/** A file's code without its comments, types and layout, along with the kernels and libraries that it loads. */
function digestOf(path: string, read: ReadFile): string {
  const text = read(path).toString();
  const hash = createHash('sha256');
  hash.update(path.endsWith('.ts') ? transformSync(text, { loader: 'ts', minifyWhitespace: true }).code : text);
  for (const [, name] of text.matchAll(KERNELS_USED)) hash.update(read(`dist/kernels/${name}.wasm`));
  for (const [, name] of text.matchAll(LIBRARIES_REQUIRED)) hash.update(versionOf(name, read));
  return hash.digest('hex');
}

/** The files that the engine loads by name for an output. */
function rootsOf(kind: string, output: string): string[] {
  return [
    `src/kinds/${kind}/load.ts`,
    ...(output === STATS_STEP ? [] : [`src/outputs/${output}/build.ts`]),
    ...(isPicture(output) ? [`src/kinds/${kind}/scene.ts`] : []),
  ];
}

/**
 * A hash of all the code behind each `<kind>/<output>`: its import graph, its kernels and the versions of
 * its libraries. The engine rebuilds an output when this changes, so no one has to bump a version by hand.
 */
export function fingerprints({ inputs }: Metafile, read: ReadFile = readFileSync): Record<string, string> {
  const digests = new Map<string, string>();

  function fingerprint(roots: string[]): string {
    const parts = new Set<string>();
    // A set's loop also visits what is added on the way.
    const files = new Set(roots);
    for (const file of files) {
      if (file.startsWith('node_modules/')) parts.add(versionOf(file.slice('node_modules/'.length), read));
      if (!file.startsWith('src/')) continue;
      parts.add(cached(digests, file, () => digestOf(file, read)));
      for (const { path, external } of inputs[file].imports) {
        if (!external) files.add(path);
        else if (/^[@\w]/.test(path) && existsSync(`node_modules/${path.split('/')[0]}`)) {
          parts.add(versionOf(path, read));
        }
      }
    }
    return createHash('sha256')
      .update([...parts].sort().join())
      .digest('hex')
      .slice(0, 16);
  }

  const steps = KIND_NAMES.flatMap((kind) =>
    [STATS_STEP, ...Object.keys(catalog[kind].outputs)].map((output) => [
      `${kind}/${output}`,
      fingerprint(rootsOf(kind, output)),
    ]),
  );
  // It counts only for the steps that use the GPU.
  return { ...Object.fromEntries(steps), gpu: fingerprint(['src/render/gpu/main.ts']) };
}
