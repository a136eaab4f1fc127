import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { type Metafile, transformSync } from 'esbuild';
import { STATS_STEP } from '../src/engine/task/task.ts';
import { catalog, KIND_NAMES } from '../src/options/catalog.ts';

function versionOf(specifier: string): string {
  const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0];
  return `${name}@${JSON.parse(readFileSync(`node_modules/${name}/package.json`, 'utf8')).version}`;
}

/** A file's code without its comments, types and layout, along with the kernels that it runs. */
function digestOf(path: string): string {
  const text = readFileSync(path, 'utf8');
  const hash = createHash('sha256');
  hash.update(path.endsWith('.ts') ? transformSync(text, { loader: 'ts', minifyWhitespace: true }).code : text);
  for (const [, name] of text.matchAll(/(?<!\* .*)'#dist\/kernels\/([\w-]+)\.js'/g)) {
    hash.update(readFileSync(`dist/kernels/${name}.wasm`));
  }
  return hash.digest('hex');
}

/**
 * A hash of all the code behind each `<kind>/<output>`: its import graph, its kernels and the versions of
 * its libraries. The engine rebuilds an output when this changes, so no one has to bump a version by hand.
 */
export function fingerprints({ inputs }: Metafile): Record<string, string> {
  const digests = new Map<string, string>();

  function fingerprint(kind: string, output: string): string {
    const parts = new Set<string>();
    // A set's loop also visits what is added on the way.
    const files = new Set([`src/kinds/${kind}.ts`, ...(output === STATS_STEP ? [] : [`src/outputs/${output}.ts`])]);
    for (const file of files) {
      if (file.startsWith('node_modules/')) parts.add(versionOf(file.slice('node_modules/'.length)));
      if (!file.startsWith('src/') || !existsSync(file)) continue;
      if (!digests.has(file)) digests.set(file, digestOf(file));
      parts.add(digests.get(file) as string);
      // Pictures are drawn by the GPU process, which nothing imports.
      if (file.startsWith('src/gpu/')) files.add('src/gpu/main.ts');
      for (const { path, external } of inputs[file]?.imports ?? []) {
        const sceneKind = file.startsWith('src/scenes/') ? undefined : /^src\/scenes\/(\w+)\.ts$/.exec(path)?.[1];
        if (KIND_NAMES.some((other) => other === sceneKind && other !== kind)) continue;
        if (!external) files.add(path);
        else if (existsSync(`node_modules/${path.split('/')[0]}`)) parts.add(versionOf(path));
      }
    }
    return createHash('sha256')
      .update([...parts].sort().join())
      .digest('hex')
      .slice(0, 16);
  }

  return Object.fromEntries(
    KIND_NAMES.flatMap((kind) =>
      [STATS_STEP, ...Object.keys(catalog[kind].outputs)].map((output) => [
        `${kind}/${output}`,
        fingerprint(kind, output),
      ]),
    ),
  );
}
