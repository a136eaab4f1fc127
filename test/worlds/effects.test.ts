import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { difference, readPicture } from '../render/support.ts';
import { sandbox } from '../support/sandbox.ts';

const SIZE = ['--width=120', '--height=90', '--background=000000'];

async function render(box, ...args) {
  const { code, stderr } = await box.vrkiln('render', ...args, '-o', 'a.png', ...SIZE);
  assert.is(code, 0, stderr);
  return { ...(await readPicture(box.read('a.png'))), stderr };
}

const coverOf = ({ pixels }) => pixels.filter((byte) => byte > 0).length / pixels.length;

/** Unity's front is a preview's back, so the world is seen from the other side. */
async function assertDrawnAsShipped(box, prefab, input, ...settings) {
  const inWorld = await render(box, '--world', `Assets/${prefab}`, '--eye=-1,1.5,-2.5', '--target=0,0.6,0');
  const alone = await render(box, input, '--eye=1,1.5,2.5', '--target=0,0.6,0', ...settings);
  assert.is(inWorld.stderr, '');
  assert.ok(coverOf(alone) > 0.01);
  assert.ok(difference(inWorld, alone) < 0.6, `They differ by ${difference(inWorld, alone)}.`);
}

for (const options of [['sh=true', 'brightness=1.3'], ['shader=stock', 'style=obeloid'], ['style=brush']]) {
  test(`a world shows a slapsplat prefab as it ships: ${options}`, async () => {
    const box = sandbox({ 'a.ply': sampleCapturePly(1500) });
    const settings = options.flatMap((option) => ['--set', `slapsplat.${option}`]);
    await box.vrkiln('convert', 'a.ply', '--to', 'slapsplat', '--out', 'Assets', ...settings);
    await assertDrawnAsShipped(box, 'a.ply.prefab', 'a.ply', ...settings);
  });
}

for (const platform of ['pc', 'quest']) {
  test(`a world shows a vrchat prefab as it ships: ${platform}`, async () => {
    const box = sandbox({ 'a.ply': sampleCapturePly(1500) });
    const settings = [`platforms=${platform}`, 'fit=false', 'lods=1'].flatMap((option) => [
      '--set',
      `vrchat.${option}`,
    ]);
    await box.vrkiln('convert', 'a.ply', '--to', 'vrchat', '--out', 'Assets', ...settings);
    await assertDrawnAsShipped(box, `a.ply.${platform}.prefab`, 'a.ply', ...settings);
  });
}

test('a world shows a trail prefab, frames it, and says when it cannot be read', async () => {
  const stroke = (value, positions) => ({ color: { type: 'const', value: [value] }, width: 0.2, positions });
  const strokes = [
    stroke('#ff0000', [-0.5, 0.2, 0.1, 0, 1, 0.2, 0.6, 0.5, -0.3]),
    stroke('#0080ff', [0.1, 0.1, 0.1, 0.5, 0.2, 0.4]),
  ];
  const box = sandbox({ 'a.json': JSON.stringify({ exportedData: strokes }) });
  await box.vrkiln('convert', 'a.json', '--to', 'trail', '--out', 'Assets', '--set', 'width=0.2');
  await assertDrawnAsShipped(box, 'a.json.prefab', 'a.json', '--set', 'width=0.2');
  assert.ok(coverOf(await render(box, '--world', 'Assets/a.json.prefab')) > 0.01);

  box.write('Assets/a.json.mesh.asset', '%YAML 1.1\n');
  box.write('a.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n');
  const { stderr } = await render(box, '--avatar', 'a.obj', '--world', 'Assets/a.json.prefab');
  assert.match(stderr, /^warning Assets\/a\.json\.prefab: "a\.json" is left out/m);
  assert.not.match(stderr, 'a.obj');
});

test.run();
