import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { SH_C0 } from '../../src/data/splat/source.ts';
import { assertNear, difference, readPicture } from '../render/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { makeSplats, plyOf } from '../swatches/support.ts';

const BONSAI = sampleCapturePly(700);
const FIT = ['--set', 'slapsplat.fit=true'];
const SMALL = ['--width', '96', '--height', '96'];

async function convert(box, out, ...args) {
  const { code, stderr } = await box.vrkiln('convert', 'a.ply', '--to', 'slapsplat', '--out', out, ...args);
  assert.is(code, 0, stderr);
  return box.json(`${out}/report.json`).assets[0].stats;
}

async function look(box, input, ...args) {
  const { code, stderr } = await box.vrkiln('render', input, '-o', 'look.png', ...SMALL, ...args);
  assert.is(code, 0, stderr);
  return readPicture(box.read('look.png'));
}

/** Round, opaque splats of one colour on a sphere. */
function sphere(count, radius, color) {
  return makeSplats(count, {
    change(splat, index) {
      const height = 1 - (2 * index + 1) / count;
      const [ring, angle] = [Math.sqrt(1 - height ** 2), index * Math.PI * (3 - Math.sqrt(5))];
      const [x, y, z] = [ring * Math.cos(angle), ring * Math.sin(angle), height];
      const size = Math.log((3 * radius) / Math.sqrt(count));
      splat.position = [x, y, z].map((value) => value * radius);
      splat.scale = [size, size, size - 3];
      splat.rotation = [1 + z, -y, x, 0];
      splat.color = color.map((value) => (value - 0.5) / SH_C0);
      splat.opacity = 6;
    },
  });
}

test('fitted swatches are no more, look nearer to the capture, and come out the same each time', async () => {
  const box = sandbox({ 'a.ply': BONSAI });
  const [plain, fitted] = [await convert(box, 'plain'), await convert(box, 'fitted', ...FIT)];
  assert.is(plain.likeness, undefined);
  assert.ok(fitted.kept <= plain.kept);
  assert.ok(fitted.likeness > 20 && fitted.likeness < 40, `${fitted.likeness} dB`);

  const camera = ['--eye=1.3,1.2,1.7', '--target=0,0.5,0', '--set=up=-y'];
  const truth = await look(box, 'a.ply', ...camera);
  const errorOf = async (out) =>
    difference(truth, await look(box, `${out}/a.ply.slapsplat.json`, ...camera, '--set=slapsplat=true'));
  const [before, after] = [await errorOf('plain'), await errorOf('fitted')];
  assert.ok(after < before / 2, `${before} fell only to ${after}`);

  await convert(box, 'again', ...FIT);
  assert.equal(box.read('again/a.ply.image.asset'), box.read('fitted/a.ply.image.asset'));
});

test('fitted harmonics follow a colour that changes with the view', async () => {
  const splats = sphere(300, 1, [0.5, 0.5, 0.5]);
  for (const splat of splats) splat.harmonics = [0, 0.8, 0, 0, 0, 0.8, 0.8, 0, 0];
  const box = sandbox({ 'a.ply': plyOf(splats) });
  const [flat, shiny] = [
    await convert(box, 'flat', ...FIT),
    await convert(box, 'shiny', ...FIT, '--set=slapsplat.sh=true'),
  ];
  assert.ok(shiny.likeness > flat.likeness + 2, `${flat.likeness} rose only to ${shiny.likeness}`);
  const camera = ['--eye=3,1,1', '--target=0,0,0', '--set=up=-y', '--set=slapsplat.sh=true'];
  const shown = await look(box, 'shiny/a.ply.slapsplat.json', ...camera);
  assertNear(shown.at(0.5, 0.5), (await look(box, 'a.ply', ...camera, '--style=gaussian')).at(0.5, 0.5), 12);
});

test('a capture with no harmonics gains from fitted ones', async () => {
  const box = sandbox({ 'a.ply': BONSAI });
  const [flat, shiny] = [
    await convert(box, 'flat', ...FIT),
    await convert(box, 'shiny', ...FIT, '--set=slapsplat.sh=true'),
  ];
  assert.ok(shiny.likeness > flat.likeness, `${flat.likeness} rose only to ${shiny.likeness}`);
  assert.is(box.json('shiny/a.ply.slapsplat.json').parts[0].sh, 'a.ply.sh.asset');
});

test('what no view could see is still there', async () => {
  const box = sandbox({ 'a.ply': plyOf([...sphere(500, 1, [0.2, 0.4, 0.8]), ...sphere(60, 0.1, [0.8, 0.2, 0.2])]) });
  await convert(box, 'out', ...FIT, '--set=up=-y');
  const inside = await look(box, 'out/a.ply.slapsplat.json', '--eye=0,0,0.5', '--target=0,0,0', '--set=slapsplat=true');
  assertNear(inside.at(0.5, 0.5), [204, 51, 51], 12);
  assertNear(inside.at(0.05, 0.05), [51, 102, 204], 12);
});

test('a single splat is fitted', async () => {
  const stats = await convert(sandbox({ 'a.ply': plyOf(sphere(1, 1, [1, 0, 0])) }), 'out', ...FIT);
  assert.is(stats.kept, 1);
  assert.ok(Number.isFinite(stats.likeness));
});

test('only a fit needs an adapter, and it is for plain swatches', async () => {
  const box = sandbox({ 'a.ply': BONSAI });
  const run = (...args) =>
    box.start(['convert', 'a.ply', '--to', 'slapsplat', ...args], { env: { VRKILN_ADAPTER: 'none' } }).done;
  assert.is((await run()).code, 0);
  assert.is((await run(...FIT)).code, 1);
  assert.is(box.json('out/report.json').assets[0].error.code, 'no-adapter');
  assert.match((await run(...FIT, '--set=slapsplat.style=brush')).stderr, /fit shapes plain swatches/);
});

test.run();
