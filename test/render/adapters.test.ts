import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { withLinux } from '../support/platform.ts';
import { sandbox } from '../support/sandbox.ts';

const onLinux = withLinux(test);
const box = sandbox({ 'a.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' });
const render = (env) => box.start(['render', 'a.obj', '-o', 'a.png', '--width=16', '--height=16'], { env }).done;

function renderOn(system, VRKILN_ADAPTER = 'auto') {
  const preload = fileURLToPath(new URL('other-systems.cjs', import.meta.url));
  return render({
    NODE_OPTIONS: `--require ${JSON.stringify(preload)}`,
    FAKE_SYSTEM: JSON.stringify(system),
    VRKILN_ADAPTER,
  });
}

onLinux('when Dawn does not load, the error says what the system lacks', async () => {
  const cases = [
    [{ platform: 'win32', refusal: 'The specified module could not be found.' }, /Visual C\+\+ Redistributable: https/],
    [{ platform: 'darwin', release: '23.6.0', refusal: 'dlopen: Symbol not found' }, /macOS 15 or later/],
    [{ platform: 'linux', glibc: '2.31', refusal: "version `GLIBC_2.34' not found" }, /glibc 2\.34.*has glibc 2\.31/],
    [{ platform: 'linux', refusal: 'Error relocating' }, /glibc 2\.34.*another C library/],
  ];
  for (const [system, message] of cases) {
    const { code, stderr } = await renderOn(system);
    assert.match(stderr, message);
    assert.is(code, 1);
  }
});

onLinux('the software adapter is found by name on Windows, and macOS says that it has none', async () => {
  const onWindows = await renderOn({ platform: 'win32' }, 'software');
  assert.is(onWindows.code, 0, onWindows.stderr);
  assert.match(
    (await renderOn({ platform: 'darwin', release: '24.1.0' }, 'software')).stderr,
    /macOS has no software adapter/,
  );
});

const withChromium = existsSync('/usr/lib/chromium/libvulkan.so.1') ? test : test.skip;

withChromium("SwiftShader needs no Vulkan loader but Chromium's own", async () => {
  // Whatever asks for the loader by its name finds this first, and fails.
  box.write('libraries/libvulkan.so.1', 'not a library');
  const { code, stderr } = await render({ VRKILN_ADAPTER: 'swiftshader', LD_LIBRARY_PATH: box.path('libraries') });
  assert.is(code, 0, stderr);
});

test.run();
