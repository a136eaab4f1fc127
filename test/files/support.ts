import { crc32, deflateRawSync, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import * as assert from 'uvu/assert';
import { standalone } from '../../src/engine/standalone.ts';
import { sandbox } from '../support/sandbox.ts';

export const zip = (files, level = 6) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, data]) => [name, Buffer.from(data)])), { level }),
  );

/** A zip with full control of each entry: `{ name: Buffer, data, packed, method, flags, bytes, mode, extra }`. */
export function rawZip(entries) {
  const [files, directory] = [[], []];
  let offset = 0;
  for (const { name, data = Buffer.alloc(0), method = 8, flags = 0, mode = 0, ...entry } of entries) {
    const { packed = method ? deflateRawSync(data) : data, bytes = data.length, extra = Buffer.alloc(0) } = entry;
    const local = Buffer.alloc(30);
    local.write('PK\x03\x04');
    const listed = Buffer.alloc(46);
    listed.write('PK\x01\x02');
    listed.writeUInt16LE(flags, 8);
    listed.writeUInt16LE(method, 10);
    listed.writeUInt32LE(crc32(data), 16);
    listed.writeUInt32LE(packed.length, 20);
    listed.writeUInt32LE(bytes, 24);
    listed.writeUInt16LE(Buffer.from(name).length, 28);
    listed.writeUInt16LE(extra.length, 30);
    listed.writeUInt16LE(mode, 40);
    listed.writeUInt32LE(offset, 42);
    files.push(local, packed);
    directory.push(listed, Buffer.from(name), extra);
    offset += local.length + packed.length;
  }
  const list = Buffer.concat(directory);
  const end = Buffer.alloc(22);
  end.write('PK\x05\x06');
  end.writeUInt32LE(list.length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...files, list, end]);
}

export function tarEntry(name, data, size = data.length) {
  const header = Buffer.alloc(512);
  header.write(name);
  header.write(size.toString(8).padStart(11, '0'), 124);
  return Buffer.concat([header, Buffer.from(data), Buffer.alloc(-data.length & 511)]);
}

export const guidOf = (number) => number.toString(16).padStart(32, '0');

/** The tar of a package. `assets` are `[guid, path, content]`. */
export const packageTar = (assets) =>
  Buffer.concat([
    ...assets.flatMap(([guid, path, content]) => [
      tarEntry(`${guid}/asset`, Buffer.from(content)),
      tarEntry(`${guid}/asset.meta`, `fileFormatVersion: 2\nguid: ${guid}\n`),
      tarEntry(`${guid}/pathname`, Buffer.from(path)),
    ]),
    Buffer.alloc(1024),
  ]);

export const packageOf = (assets) => gzipSync(packageTar(assets), { level: 1 });

/** Runs `work(context, path)` in a fresh folder that holds `files`. */
export async function within(files, work) {
  const { path } = sandbox(files);
  return (await standalone({ base: path() }, async (context) => work(context, path))).value;
}

export async function assertRefusal(work, code, pattern = /./) {
  const error = await (async () => work())().then(
    () => null,
    (thrown) => thrown,
  );
  assert.is(error?.code, code, error?.stack);
  assert.match(error.message, pattern);
}
