import { existsSync, readFileSync, rmSync } from 'node:fs';
import { build, type Metafile } from 'esbuild';
import { globSync } from 'tinyglobby';

const ENTRIES = {
  cli: 'src/cli/main.ts',
  index: 'src/index.ts',
  worker: 'src/engine/worker.ts',
  gpu: 'src/gpu/main.ts',
};

/** Small libraries on the start-up path, which load several times faster bundled. */
const BUNDLED = [
  'bytes',
  'cac',
  'fastest-levenshtein',
  'gl-matrix',
  'js-yaml',
  'picomatch',
  'proper-lockfile',
  'tinyglobby',
  'yaml',
  'zod',
];

const loader = { '.wgsl': 'text', '.shader': 'text', '.css': 'text' } as const;

/** Bundles the Node entry points into `dist`, and each `*.browser.ts` into `dist/browser`. */
export async function bundle(): Promise<Metafile> {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  rmSync('dist/chunks', { recursive: true, force: true });
  await build({
    entryPoints: globSync('src/**/*.browser.ts'),
    entryNames: '[name]',
    outdir: 'dist/browser',
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2023',
    loader,
  });
  const { metafile } = await build({
    entryPoints: Object.fromEntries(Object.entries(ENTRIES).filter(([, path]) => existsSync(path))),
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    // Bundled CommonJS libraries require Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    loader,
    metafile: true,
  });
  return metafile;
}
