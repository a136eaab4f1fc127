import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parse } from 'yaml';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { commandText } from '../../src/ui/viewer/page/texts.ts';
import { assertNear, difference, readPicture } from '../render/support.ts';
import { withBrowser } from '../support/browser.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertAlike, assertReproduced, cameraOf, drag, frameOf, settled, viewing, withPage } from './support.ts';

const SIZE = { width: 800, height: 480 };
const box = sandbox({ 'scans/a [1].ply': sampleCapturePly(1500) });

const overrideOf = async (page) => Object.values(parse(await page.textContent('#override')).overrides)[0];

async function dragHandle(page, title, [right, down]) {
  await settled(page);
  const { x, y, width } = await page.locator(`[title="${title}"]`).boundingBox();
  await drag(page, [x + width / 2, y + width / 2], [x + width / 2 + right, y + width / 2 + down]);
}

withBrowser(test)('a run with the copied override gives what the page showed, in every look', () =>
  withPage(SIZE, (page) =>
    viewing(box, ['scans/a [1].ply', '--set', 'minOpacity=0.1'], async (url) => {
      await page.goto(url);
      const first = await frameOf(page);
      await page.click('#adjust');
      assert.ok(difference(await frameOf(page), first) > 0.2, 'the guides show');
      await page.click('#flip');
      await page.fill('[aria-label="Turn y"]', '35');
      await page.fill('[aria-label="Turn x"]', '-20');
      await page.fill('[name=height]', '1.2');
      await page.click('#stand');
      await page.check('[name=crops]');
      const whole = await overrideOf(page);
      assert.equal([whole.rotate, whole.minOpacity], [[-20, 35, 180], 0.1]);
      assertNear([whole.crop.min[1], whole.crop.max[1]], [0, 1.2], 0.06);
      await dragHandle(page, 'Crop max y', [0, 120]);
      await dragHandle(page, 'Move along y', [0, -15]);
      const edited = await overrideOf(page);
      assert.ok(edited.crop.max[1] < 1.15 && edited.translate[1] > whole.translate[1], JSON.stringify([whole, edited]));
      await page.click('#adjust');
      await settled(page);
      await page.reload();
      await settled(page);
      assert.equal(await overrideOf(page), edited);

      const { eye, target } = await cameraOf(page);
      const override = (await page.textContent('#override')).replace(/^/gm, '    ');
      const png = JSON.stringify({ ...SIZE, eye, target });
      const job = (name, outputs) =>
        `  ${name}:\n    splats: scans/*.ply\n    scale: 3\n    outputs: ${outputs}\n${override}\n`;
      box.write(
        'vrkiln.yaml',
        `defaults: { png: ${png} }\njobs:\n${job('source', '[png]')}${job('ships', '[png, slapsplat]')}`,
      );
      const { code, stderr } = await box.vrkiln('run', 'vrkiln.yaml');
      assert.is(code, 0, stderr);
      const gaussians = await frameOf(page);
      assertAlike(gaussians, await readPicture(box.read('out/source/a [1].ply.png')), 0.1);
      await assertReproduced(page, box, 0.1);

      await page.selectOption('#look', 'slapsplat');
      const swatches = await frameOf(page);
      assert.ok(difference(swatches, gaussians) > 0.5);
      assertAlike(swatches, await readPicture(box.read('out/ships/a [1].ply.png')), 0.3);
      await assertReproduced(page, box, 0.3);
      await page.selectOption('#look', 'Gaussians');
      assert.is(difference(await frameOf(page), gaussians), 0);
    }),
  ),
);

test("the command is quoted for the system's shell", () => {
  const camera = { eye: [-1, 1e-7, 3] };
  const text = (isWindows) =>
    commandText(
      { command: ['render', "it's $1.ply", 'a b'], looks: [{ args: ['x=[quest]'] }], isWindows },
      { look: 0 },
      camera,
    );
  assert.is(text(false), `vrkiln render 'it'\\''s $1.ply' 'a b' 'x=[quest]' --eye -1,0.0000001,3`);
  assert.is(text(true), `vrkiln render 'it''s $1.ply' "a b" "x=[quest]" --eye "-1,0.0000001,3"`);
});

test.run();
