import { mat4 } from 'gl-matrix';
import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { chooseAxes } from '../../src/capture/vrchat/axes.ts';
import { cutIntoCells } from '../../src/capture/vrchat/cells.ts';
import { bakeOrder } from '../../src/capture/vrchat/orders.ts';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { bakedOrderFor } from '../../src/data/splat/baked-order.ts';
import { spatialOrder } from '../../src/data/splat/spatial-index.ts';
import { pickRows, tableOf } from '../../src/data/splat/table.ts';
import { decodeOrder } from '../../src/formats/vrchat/decode.ts';
import { encodeLevel } from '../../src/formats/vrchat/encode.ts';
import { slotsOf, TEXEL_BYTES, widthBitsOf } from '../../src/formats/vrchat/layout.ts';
import { shapeFloats, TEXTURE_PROPERTIES } from '../../src/formats/vrchat/material.ts';
import { ball, plyOf, room } from './captures.ts';
import { inUnity, likeness, viewFrom } from './player.ts';
import { readPrefab } from './prefab.ts';
import { toGles } from './shader-lab.ts';
import { built, preview } from './support.ts';
import { player, withPlayer } from './with-player.ts';

const size = 192;
const BONSAI = { eye: [0.9, 0.9, 1.3], target: [0, 0.4, 0], size };
const shot = ({ eye, target, ...rest }) => ({ ...rest, views: [viewFrom(eye, target)] });
const drawn = withPlayer(test);

/** Red toward +x, green toward +y and blue toward +z. */
const compass = (normal) => normal.map((part) => (part > 0.5 ? 0.9 : 0.1));

let box;
const renderersOf = (name, platform = 'pc') => readPrefab(box.out, `${name}.ply.${platform}.prefab`).renderers;
const colorAt = (pixels, column, row) => [...pixels.subarray(3 * (row * size + column)).subarray(0, 3)];
const brightest = (color) => 'rgb'[color.indexOf(Math.max(...color))];

test.before(async () => {
  if (!player) return;
  box = await built({
    'bonsai.ply': sampleCapturePly(6001),
    'compass.ply': plyOf(ball(1500, 0.3, compass), 'comment SplatRenderMode: mip\n'),
    'orange.ply': plyOf(ball(1500, 0.3, () => [0.8, 0.4, 0.2])),
    'room.ply': plyOf(room(0.12)),
  });
});

drawn('every pass fits GLES 3.0, with no geometry stage and no grab', () => {
  for (const [platform, file] of [
    ['pc', 'Gaussians'],
    ['quest', 'Swatches'],
  ]) {
    assert.not.match(
      box.text(`out/vrkiln-shared/${file}.shader`),
      /#pragma geometry|GrabPass|asuint|asint|_LightColor0/,
    );
    for (const pass of renderersOf('bonsai', platform)[0].shader.passes) {
      for (const stage of ['vert', 'frag'])
        assert.match(toGles(pass, stage, ['STEREO_MULTIVIEW_ON', 'FOG_LINEAR']), '#version 300 es');
    }
  }
});

drawn('the Gaussians match their preview, with either way of storing depth', async () => {
  for (const [name, camera] of [
    ['bonsai', BONSAI],
    ['compass', { eye: [-3, -1, -2], target: [0, 0, 0], size }],
  ]) {
    const expected = await preview(box, `out/${name}.ply.vrchat.json`, camera);
    for (const isReversed of [true, false]) {
      const score = likeness(expected, await player.draw(renderersOf(name), { ...shot(camera), isReversed }));
      assert.ok(score > 42, `${name}: ${score} dB`);
    }
  }
});

drawn('the swatches match their preview', async () => {
  const expected = await preview(
    box,
    'bonsai.ply',
    BONSAI,
    ...['up=-y', 'vrchat.platforms=quest', 'vrchat.fit=false'].flatMap((set) => ['--set', set]),
  );
  const pixels = await player.draw(renderersOf('bonsai', 'quest'), { ...shot(BONSAI), samples: 4 });
  // Unity draws upside down, so its samples lie elsewhere in a pixel.
  const blurred = (data) =>
    sharp(data, { raw: { width: size, height: size, channels: 3 } })
      .blur(1)
      .raw()
      .toBuffer();
  const score = likeness(await blurred(expected), await blurred(pixels));
  assert.ok(score > 30, `${score} dB`);
});

drawn('both looks are upright and unmirrored, in their true colour, with no light', async () => {
  for (const platform of ['pc', 'quest']) {
    const front = shot({ eye: [0, 0, 1], target: [0, 0, 0], size });
    const pixels = await player.draw(renderersOf('compass', platform), front);
    const seen = [
      [164, 96],
      [96, 28],
      [96, 96],
    ].map(([column, row]) => brightest(colorAt(pixels, column, row)));
    assert.equal(seen, ['r', 'g', 'b']);
    const orange = colorAt(await player.draw(renderersOf('orange', platform), front), 96, 96);
    assert.ok(
      orange.every((value, channel) => Math.abs(value - [204, 102, 51][channel]) <= 4),
      `${orange}`,
    );
  }
});

drawn('each eye sees what a camera in its place does, in every kind of stereo', async () => {
  const views = [-0.032, 0.032].map((x) => viewFrom([0.9 + x, 0.9, 1.3], [x, 0.4, 0]));
  const together = { _VRChatMirrorMode: 1, _VRChatMirrorCameraPos: inUnity(BONSAI.eye) };
  for (const platform of ['pc', 'quest']) {
    const renderers = renderersOf('bonsai', platform);
    const alone = [];
    for (const view of views) alone.push(await player.draw(renderers, { size, views: [view], globals: together }));
    assert.ok(likeness(alone[0], alone[1]) < 30);
    for (const keyword of ['UNITY_SINGLE_PASS_STEREO', 'STEREO_INSTANCING_ON', 'STEREO_MULTIVIEW_ON']) {
      for (const eye of [0, 1]) {
        const score = likeness(alone[eye], await player.draw(renderers, { size, views, eye, keywords: [keyword] }));
        assert.ok(score > 55, `${platform} ${keyword} ${eye}: ${score} dB`);
      }
    }
  }
});

drawn('both eyes take their order from the point between them', async () => {
  const renderers = renderersOf('compass');
  const views = [-1, 1].map((x) => viewFrom([x, 0, 0.3], [0, 0, 0]));
  const left = await player.draw(renderers, { size, views, keywords: ['UNITY_SINGLE_PASS_STEREO'] });
  const from = (eye) =>
    player.draw(renderers, { size, views, globals: { _VRChatMirrorMode: 1, _VRChatMirrorCameraPos: inUnity(eye) } });
  assert.ok(likeness(await from([0, 0, 0.3]), left) > 55);
  assert.ok(likeness(await from([-1, 0, 0.3]), left) < 30);
});

drawn('a mirror shows the far side, turned left for right', async () => {
  // A mirror in the plane z = -1, seen from the front.
  const reflection = mat4.scale([], mat4.fromTranslation([], [0, 0, 2]), [1, 1, -1]);
  const views = [mat4.multiply([], viewFrom([0.4, 0.6, -0.2], [0, 0.4, -2]), reflection)];
  for (const platform of ['pc', 'quest']) {
    const renderers = renderersOf('bonsai', platform);
    const direct = await player.draw(renderers, shot({ eye: [0.4, 0.6, -1.8], target: [0, 0.4, 0], size }));
    const turned = direct.map((_, at) => direct[at + 3 * (size - 1 - 2 * (Math.floor(at / 3) % size))]);
    for (const globals of [{}, { _VRChatMirrorMode: 1, _VRChatMirrorCameraPos: inUnity([0.4, 0.6, -1.8]) }]) {
      const score = likeness(turned, await player.draw(renderers, { size, views, globals }));
      assert.ok(score > 38, `${platform}: ${score} dB`);
    }
  }
});

drawn('a prefab that is moved, turned and scaled looks the same from a camera that goes with it', async () => {
  const matrix = mat4.fromRotationTranslationScale([], [0, 0.6, 0, 0.8], [5, 1, -3], [3, 3, 3]);
  const rigid = mat4.fromRotationTranslation([], [0, 0.6, 0, 0.8], [5, 1, -3]);
  const larger = viewFrom(...[BONSAI.eye, BONSAI.target].map((point) => point.map((part) => 3 * part)));
  const renderers = renderersOf('bonsai');
  const moved = await player.draw([{ ...renderers[0], matrix }], {
    size,
    views: [mat4.multiply([], larger, mat4.invert([], rigid))],
  });
  assert.ok(likeness(await player.draw(renderers, shot(BONSAI)), moved) > 45);
});

drawn('fog takes both looks toward its colour', async () => {
  const globals = { unity_FogColor: [0, 0, 1, 1], unity_FogParams: [0, 0, -1 / 1.4, 1] };
  for (const platform of ['pc', 'quest']) {
    const front = shot({ eye: [0, 0, 1], target: [0, 0, 0], size, keywords: ['FOG_LINEAR'], globals });
    const [red, , blue] = colorAt(await player.draw(renderersOf('orange', platform), front), 96, 96);
    // Half of each, in linear light.
    assert.ok(Math.abs(red - 149) < 5 && Math.abs(blue - 190) < 5, `${red} ${blue}`);
  }
});

drawn('a room matches its preview from inside, turning on the spot', async () => {
  for (const target of [
    [2, 1, -1],
    [-2, 0.5, 1],
  ]) {
    const camera = { eye: [0.3, 1.6, 0.4], target, fov: 70, size };
    const score = likeness(
      await preview(box, 'out/room.ply.vrchat.json', camera),
      await player.draw(renderersOf('room'), shot(camera)),
    );
    assert.ok(score > 40, `${score} dB`);
  }
});

drawn('the shader walks cells and sorts groups just as the previews do', async () => {
  const unordered = tableOf(
    Float32Array.from(
      room(0.12)
        .flat()
        .slice(14 * 3),
    ),
    0,
  );
  const numbers = spatialOrder(unordered);
  const root = cutIntoCells(unordered, numbers, { min: [-2.5, -2.5, -2], max: [2.5, 0, 2] });
  const table = pickRows(unordered, numbers);
  const [written] = renderersOf('room');
  function rendererOf(level) {
    const width = 2 ** widthBitsOf(level);
    const textures = Object.entries(TEXTURE_PROPERTIES).map(([name, property]) => {
      const height = level[name].length / width / TEXEL_BYTES[name];
      return [property, { ...written.textures[property], width, height, pixels: level[name] }];
    });
    const mesh = { ...written.mesh, indices: written.mesh.indices.slice(0, 3 * slotsOf(level)) };
    return {
      ...written,
      mesh,
      textures: Object.fromEntries(textures),
      floats: { ...written.floats, ...shapeFloats(level) },
    };
  }
  const grouped = encodeLevel(table, bakeOrder(table, root, 8, chooseAxes(table, 40)));
  for (const eye of [
    [0.3, 1.6, 0.4],
    [-3, 5, 6],
  ]) {
    const groups = bakedOrderFor(decodeOrder(grouped), [eye[0], -eye[1], -eye[2]]);
    const nodes = Float32Array.of(0, 0, 0, 0, 1, 1, 1, table.count);
    const fixed = encodeLevel(table, { count: table.count, groupSize: 1, nodes, choices: new Uint8Array(), groups });
    const camera = shot({ eye, target: [2, 0.5, -1], fov: 70, size });
    const score = likeness(
      await player.draw([rendererOf(fixed)], camera),
      await player.draw([rendererOf(grouped)], camera),
    );
    assert.ok(score > 55, `${score} dB`);
  }
});

drawn('captures do not paint over each other', async () => {
  const [[inside], [orange], [other]] = ['room', 'orange', 'compass'].map((name) => renderersOf(name));
  const at = (renderer, place) => ({ ...renderer, matrix: mat4.fromTranslation([], inUnity(place)) });
  const isOrange = async (renderers, eye) => {
    const [red, green, blue] = colorAt(await player.draw(renderers, shot({ eye, target: [2, 1.2, 0], size })), 96, 96);
    return Math.abs(red - 204) + Math.abs(green - 102) + Math.abs(blue - 51) < 15;
  };
  // The room's middle is nearer than the ball in it, so Unity would draw the room last.
  assert.ok(await isOrange([inside, at(orange, [2, 1.2, 0])], [-1, 1.2, 0]));
  assert.not.ok(await isOrange([inside, at(orange, [4, 1.2, 0])], [-1, 1.2, 0]));
  assert.ok(await isOrange([{ ...at(other, [2, 1.2, 0]), queue: 3000 }, at(orange, [1, 1.2, 0])], [-1, 1.2, 0]));
});

test.run();
