import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { globSync } from 'tinyglobby';

/** Small libraries on the start-up path, which load several times faster bundled. */
const BUNDLED = ['bytes', 'cac', 'fastest-levenshtein', 'gl-matrix', 'potpack', 'yaml', 'zod'];

/** The bundles whose bytecode is saved. */
const CACHED = ['app', 'command-line'];

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

const everywhere: BuildOptions = {
  bundle: true,
  loader: { '.wgsl': 'text', '.shader': 'text', '.cginc': 'text', '.css': 'text' },
};

const forNode: BuildOptions = {
  ...everywhere,
  platform: 'node',
  target: 'node20.19',
  outdir: 'dist',
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
};

/** Those bundles have a `require` already, and `node:module` would bring in Node's ES module loader. */
const ownRequire: Plugin = {
  name: 'own-require',
  setup(build) {
    build.onResolve({ filter: /^node:module$/ }, ({ path }) => ({ path, namespace: 'own' }));
    build.onLoad({ filter: /./, namespace: 'own' }, () => ({
      contents: 'export const createRequire = () => require;',
    }));
  },
};

/** Node starts CommonJS sooner than modules, and can keep its bytecode. */
const commonJs: BuildOptions = {
  ...forNode,
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': '__filename', 'import.meta.dist': '__dirname' },
  plugins: [ownRequire],
  // Short names take 3 ms off every start, and a fault's line and column still say where it was.
  minify: true,
  lineLimit: 200,
};

/** Builds `dist`, and gives the import graph of the Node code. */
export async function bundle(): Promise<Metafile> {
  for (const old of globSync(['dist/*.cache', 'dist/chunks/*'])) rmSync(old);
  const [library, app] = await Promise.all([
    build({
      ...forNode,
      entryPoints: { index: 'src/index.ts', gpu: 'src/render/gpu/main.ts' },
      format: 'esm',
      splitting: true,
      chunkNames: 'chunks/[name]-[hash]',
      // Bundled CommonJS libraries require Node's own modules.
      banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
      metafile: true,
    }),
    build({
      ...commonJs,
      entryPoints: CACHED.map((name) => `src/cli/launch/${name}.ts`),
      banner: { js: '(function (module, require, __filename, __dirname) {"use strict";' },
      footer: { js: '})' },
      metafile: true,
    }),
    build({ ...commonJs, entryPoints: ['src/cli/launch/cli.ts', 'src/cli/launch/worker.ts'] }),
    build({
      ...everywhere,
      entryPoints: globSync('src/**/*.browser.ts'),
      entryNames: '[name]',
      outdir: 'dist/browser',
      minify: true,
      format: 'esm',
      target: 'es2023',
    }),
  ]);
  // esbuild escapes all but regular expressions. Pure ASCII loads without being decoded.
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  for (const path of CACHED.map((name) => `dist/${name}.cjs`)) {
    writeFileSync(path, readFileSync(path, 'utf8').replace(/[\x80-\uffff]/g, escaped));
  }
  return { inputs: { ...library.metafile.inputs, ...app.metafile.inputs }, outputs: {} };
}
