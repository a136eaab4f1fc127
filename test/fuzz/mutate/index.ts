import { isUtf8 } from 'node:buffer';
import { deflateSync, gunzipSync, gzipSync, inflateSync } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import sharp from 'sharp';
import { extract, pack } from 'tar-stream';
import { glbOf } from '../../../src/cli/samples/capture-formats/gltf.ts';
import { decodeDmi, encodeDmi } from '../../../src/formats/dmi/codec.ts';
import { parseExr } from '../../../src/formats/dmi/exr-read.ts';
import { oddFloat } from '../dice.ts';
import { mutateBytes, mutateInPlace } from './bytes.ts';
import { mutateFbx } from './fbx.ts';
import { mutateJson } from './json.ts';
import { mutateText } from './text.ts';

const TILT_HEADER_BYTES = 16;

async function mutateZip(bytes, dice) {
  const files = unzipSync(bytes);
  const name = dice.pick(Object.keys(files));
  if (dice.chance(0.1)) delete files[name];
  else files[name] = await mutate(Buffer.from(files[name]), dice);
  return Buffer.from(zipSync(files, { level: 1, mtime: '2025-01-01' }));
}

async function mutateTar(bytes, dice) {
  const [source, target, entries] = [extract(), pack(), []];
  source.end(bytes);
  for await (const entry of source) entries.push({ header: entry.header, content: await joined(entry) });
  const chosen = dice.pick(entries);
  chosen.content = await mutate(chosen.content, dice);
  for (const { header, content } of entries) target.entry(header, content);
  target.finalize();
  return joined(target);
}

async function joined(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return Buffer.concat(chunks);
}

function mutateGlb(bytes, dice) {
  const jsonEnd = 20 + bytes.readUInt32LE(12);
  const [json, binary] = [bytes.subarray(20, jsonEnd), bytes.subarray(jsonEnd + 8)];
  return dice.chance(0.7) ? glbOf(mutateJson(json, dice), binary) : glbOf(json, mutateInPlace(binary, dice));
}

function mutatePly(bytes, dice) {
  const end = bytes.indexOf('end_header\n') + 'end_header\n'.length;
  const [header, body] = [bytes.subarray(0, end), bytes.subarray(end)];
  if (dice.chance(0.4)) return Buffer.concat([mutateText(header, dice), body]);
  return Buffer.concat([header, (header.includes('format ascii') ? mutateText : mutateBytes)(body, dice)]);
}

/** Changes the mesh, or the block that holds the header pixels, which is the last in the file. */
async function mutateExr(bytes, dice) {
  if (dice.chance(0.5)) {
    const { mesh } = decodeDmi(bytes);
    const values = dice.pick([mesh.positions, mesh.normals, mesh.uv0, mesh.indices]);
    values[dice.below(values.length)] = oddFloat(dice);
    return Buffer.from(await encodeDmi(mesh));
  }
  const [{ data }] = parseExr(bytes).blocks;
  const block = deflateSync(mutateInPlace(inflateSync(data), dice));
  const before = bytes.subarray(0, data.byteOffset - bytes.byteOffset - 4);
  return Buffer.concat([before, Buffer.from(Int32Array.of(block.length).buffer), block]);
}

async function mutateWebp(bytes, dice) {
  const { data, info } = await sharp(bytes).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  const size = dice.chance(0.7) ? info : { width: 1 + dice.below(info.width), height: 1 + dice.below(info.height) };
  const raw = { width: size.width, height: size.height, channels: 4 };
  return sharp(mutateInPlace(data, dice), { raw }).webp({ lossless: true, exact: true, effort: 0 }).toBuffer();
}

function mutateLog(bytes, dice) {
  const text = bytes.toString();
  const stroke = dice.pick(text.match(/(?<=\[START\])[\w+/=]+/g));
  return Buffer.from(text.replace(stroke, mutateJson(Buffer.from(stroke, 'base64'), dice).toString('base64')));
}

/** By how a file starts: what opens it, changes something inside, and closes it properly again. */
const CONTAINERS = [
  [/^.\x8b/, async (bytes, dice) => gzipSync(await mutate(gunzipSync(bytes), dice), { level: 1 })],
  [/^PK/, mutateZip],
  [
    /^tilT/,
    async (bytes, dice) =>
      Buffer.concat([bytes.subarray(0, TILT_HEADER_BYTES), await mutateZip(bytes.subarray(TILT_HEADER_BYTES), dice)]),
  ],
  [/^.{257}ustar/s, mutateTar],
  [/^glTF/, mutateGlb],
  [/^Kaydara FBX Binary {2}\0.\0/, mutateFbx],
  [/^ply\n/, mutatePly],
  [/^v\/1/, mutateExr],
  [/^RIFF.{4}WEBPVP8L/s, mutateWebp],
  [/\[QVPEN_EXPORTER\]/, mutateLog],
  [/^\s*\{/, mutateJson],
];

/** A changed copy of a sound file of any format. */
export async function mutate(bytes, dice) {
  const start = bytes.toString('latin1', 0, 512);
  const [, mutateInside] = CONTAINERS.find(([signature]) => signature.test(start)) ?? [];
  if (mutateInside && dice.chance(0.85)) return mutateInside(bytes, dice);
  return isUtf8(bytes) && dice.chance(0.95) ? mutateText(bytes, dice) : mutateBytes(bytes, dice);
}
