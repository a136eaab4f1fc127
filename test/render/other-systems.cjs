// Preloaded by tests, to make the GPU process believe that it is on the system that FAKE_SYSTEM describes.
const { syncBuiltinESMExports, _extensions: loaders } = require('node:module');
const os = require('node:os');

const { platform, release, glibc, refusal } = JSON.parse(process.env.FAKE_SYSTEM);
const realFolder = `${process.platform}-${process.arch}`;

/** As Dawn on Direct3D and Metal: nothing for a fallback, and on Windows a software adapter by name. */
function withoutFallback({ create, globals }) {
  const isNamed = (flags) =>
    platform === 'win32' &&
    flags.some(
      (flag) => flag.startsWith('adapter=') && 'Microsoft Basic Render Driver'.includes(flag.slice('adapter='.length)),
    );
  return {
    globals,
    create: (flags) => (isNamed(flags) ? create(['backend=opengles']) : { requestAdapter: async () => null }),
  };
}

if (process.argv[1]?.endsWith('gpu.js')) {
  Object.defineProperty(process, 'platform', { value: platform });
  if (release) os.release = () => release;
  syncBuiltinESMExports();
  process.report.getReport = () => ({ header: { glibcVersionRuntime: glibc } });
  const load = loaders['.node'];
  loaders['.node'] = (module, path) => {
    if (refusal) throw Object.assign(new Error(`${refusal}\r\n${path}`), { code: 'ERR_DLOPEN_FAILED' });
    load(module, path.replace(/[^/]+(?=\/dawn\.node)/, realFolder));
    module.exports = withoutFallback(module.exports);
  };
}
