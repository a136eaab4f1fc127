import { existsSync } from 'node:fs';
import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { SAMPLE_SCENE, sampleWorldFiles } from '../../src/cli/samples/world.ts';
import { sandbox } from '../support/sandbox.ts';
import { readPicture } from './support.ts';

const SLAB = [
  ...[0, 1, 2, 3, 4, 5, 6, 7].map((corner) => `v ${(corner & 1) * 2} ${(corner >> 1) & 1} ${(corner >> 2) * 0.2}`),
  ...['1 2 4 3', '5 6 8 7', '1 2 6 5', '3 4 8 7', '1 3 7 5', '2 4 8 6'].map((face) => `f ${face}`),
].join('\n');

test('render writes the picture that the png output does', async () => {
  const box = sandbox({ 'a.ply': sampleCapturePly(2000) });
  const settings = ['png.width=150', 'png.height=100', 'png.yaw=-20', 'png.background=#102030', 'minOpacity=0.5'];
  assert.is(
    (
      await box.vrkiln(
        'convert',
        'a.ply',
        '--to',
        'png',
        '--out',
        'out',
        ...settings.flatMap((each) => ['--set', each]),
      )
    ).code,
    0,
  );
  const flags = '--width 150 --height 100 --yaw -20 --background 102030 --set minOpacity=0.5'.split(' ');
  assert.is((await box.vrkiln('render', 'a.ply', '-o', 'new folder/a.png', ...flags)).code, 0);
  assert.equal(box.read('new folder/a.png'), box.read('out/a.ply.png'));
  const picture = await readPicture(box.read('out/a.ply.png'));
  assert.equal([picture.width, picture.height, picture.at(0, 0)], [150, 100, [16, 32, 48]]);
});

test("a job's picture shows what it ships, unless it has a style of its own", async () => {
  const size = '{ width: 80, height: 60 }';
  const jobs = {
    source: 'png: {}',
    gaussian: 'png: { style: gaussian }, slapsplat: {}',
    swatch: 'png: {}, slapsplat: {}',
    harmonics: 'png: {}, slapsplat: { sh: true }',
    styled: 'png: { style: swatch }',
    brush: 'png: {}, slapsplat: { style: brush }',
    overruled: 'png: { style: swatch }, slapsplat: { style: brush }',
    vrchat: 'png: {}, slapsplat: {}, vrchat: { fit: false, platforms: [pc] }',
  };
  const lines = Object.entries(jobs).map(([name, outputs]) => `  ${name}: { splats: a.ply, outputs: { ${outputs} } }`);
  const box = sandbox({
    'a.ply': sampleCapturePly(800),
    'vrkiln.yaml': `defaults: { png: ${size} }\njobs:\n${lines.join('\n')}`,
  });
  assert.is((await box.vrkiln('run', 'vrkiln.yaml')).code, 0);
  const pictures = Object.keys(jobs).map((name) => box.read(`out/${name}/a.ply.png`).toString('hex'));
  assert.equal(
    pictures.map((picture) => pictures.indexOf(picture)),
    [0, 0, 2, 3, 3, 5, 2, 7],
  );
  assert.equal(
    Object.keys(jobs).filter((name) => existsSync(box.path(`out/${name}/a.ply.source.webp`))),
    ['vrchat'],
  );
});

test('render writes the format that its file is named for, from an exact camera', async () => {
  const box = sandbox({ 'slab.obj': SLAB });
  // At 90 degrees, the slab's face of 2 x 1 is 40 x 20 pixels from 2 away.
  const flags = '--width 80 --height 80 --background transparent --eye 1,0.5,2.2 --target 1,0.5,0 --fov 90'.split(' ');
  for (const [name, format] of Object.entries({ 'a.png': 'png', 'a.JPG': 'jpeg', 'a.webp': 'webp' })) {
    assert.is((await box.vrkiln('render', 'slab.obj', '-o', name, ...flags)).code, 0);
    assert.is((await sharp(box.read(name)).metadata()).format, format);
  }
  assert.equal((await readPicture(box.read('a.png'))).box(), { x: [20, 60], y: [30, 50] });
});

test("with an avatar and a world, `scene` chooses the scene, and the world's warnings name the world", async () => {
  const world = await sampleWorldFiles();
  const box = sandbox({ 'slab.obj': SLAB });
  for (const [name, content] of Object.entries(world)) box.write(`World/${name}`, content);
  box.write('World/Assets/Other.unity', world[SAMPLE_SCENE]);
  const flags = '--avatar slab.obj --world World -o a.png --width 32 --height 32'.split(' ');
  const unchosen = await box.vrkiln('render', ...flags);
  assert.match(unchosen.stderr, /^warning World: .*\bscene\b/m);
  assert.not.match(unchosen.stderr, 'slab.obj');
  const chosen = await box.vrkiln('render', ...flags, '--set', 'scene=Other');
  assert.is(chosen.code, 0, chosen.stderr);
  assert.not.match(chosen.stderr, /\bscene\b/);
});

test('a turntable is a looping WebP in which the subject goes round', async () => {
  const box = sandbox({ 'slab.obj': SLAB });
  const settings = ['frames=8', 'width=120', 'height=80', 'view=front', 'background=transparent'];
  const { code } = await box.vrkiln(
    'convert',
    'slab.obj',
    '--to',
    'turntable',
    '--out',
    'out',
    ...settings.flatMap((each) => ['--set', `turntable.${each}`]),
  );
  assert.is(code, 0);
  const file = box.read('out/slab.obj.turntable.webp');
  const { pages, loop, width, height } = await sharp(file).metadata();
  assert.equal([pages, loop, width, height], [8, 0, 120, 80]);
  const widthAt = async (page) => {
    const { x } = (await readPicture(await sharp(file, { page }).png().toBuffer())).box();
    return x[1] - x[0];
  };
  assert.is(await widthAt(0), await widthAt(4));
  assert.ok((await widthAt(2)) * 3 < (await widthAt(0)));
});

test('a turntable too large to hold is refused', async () => {
  const box = sandbox({ 'slab.obj': SLAB });
  const { code, stderr } = await box.vrkiln(
    'convert',
    'slab.obj',
    '--to',
    'turntable',
    '--set',
    'turntable.width=8000',
    '--set',
    'turntable.height=8000',
  );
  assert.is(code, 1);
  assert.match(stderr, /fewer or smaller frames/);
});

test('a wrong render command line is explained, with exit code 2', async () => {
  const box = sandbox({ 'slab.obj': SLAB });
  const mistakes = {
    'slab.obj': /-o FILE\.png/,
    'slab.obj -o a.gif': /-o FILE\.png/,
    '-o a.png': /Say what to show/,
    '--avatar gone.fbx -o a.png': /gone\.fbx: there is no such file/,
    'slab.obj -o a.png --width 0': /width should be at least 1/,
    'slab.obj -o a.png --yaw left': /--yaw should be a number/,
    'slab.obj -o a.png --style brush': /"style" is not an option for models/,
    'slab.obj -o a.png --background blue': /background/,
    'slab.obj --avatar slab.obj --world slab.obj -o a.png': /one avatar and one world/,
  };
  for (const [line, message] of Object.entries(mistakes)) {
    const { code, stderr } = await box.vrkiln('render', ...line.split(' '));
    assert.match(stderr, message);
    assert.is(code, 2);
  }
});

test('a blank picture fails, and is not written', async () => {
  const box = sandbox({ 'flat.obj': 'v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n' });
  const { code, stderr } = await box.vrkiln('render', 'flat.obj', '-o', 'a.png');
  assert.match(stderr, /^flat\.obj: /);
  assert.equal([code, existsSync(box.path('a.png'))], [1, false]);
});

test.run();
