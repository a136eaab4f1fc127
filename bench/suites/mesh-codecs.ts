import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO, VertexLayout } from '@gltf-transform/core';
import { cases } from '../../src/cli/bench/cases/mesh-codecs.ts';
import { sampleShell } from '../../src/cli/samples/shell.ts';
import type { Mesh } from '../../src/data/model/model.ts';
import { modelOfMesh } from '../../src/data/model/nodes.ts';
import { decodeDmi, dmiLayoutOf, encodeDmi } from '../../src/formats/dmi/codec.ts';
import { inflateBlock, parseExr } from '../../src/formats/dmi/exr-read.ts';
import { deflateBlock } from '../../src/formats/dmi/exr-write.ts';
import { encodeGlb } from '../../src/formats/glb/encode.ts';
import { unityMeshOf } from '../../src/formats/unity-mesh/from-model.ts';
import { type Command, execute, printFigure, race, vrkiln } from '../measure.ts';
import type { Suite } from '../suite.ts';

const ROUNDS = { rounds: 31 };

/** Imports an OBJ with Blender's native importer, and runs the add-on's operator on it. */
const BLENDER_SCRIPT = `
import bpy, runpy, sys
addon, source, target = sys.argv[-3:]
runpy.run_path(addon)['register']()
bpy.ops.wm.obj_import(filepath=source)
model = bpy.context.view_layer.objects.active = bpy.context.selected_objects[0]
if not model.data.materials: model.data.materials.append(bpy.data.materials.new('Shell'))
bpy.ops.object.voyage_encode_model_to_exr(filepath=target)
`;

function objOf({ positions, normals, uv0, indices }: Mesh): string {
  const lines = (
    prefix: string,
    values: ArrayLike<number> = [],
    width: number,
    format: (value: number) => string,
  ): string => Array.from(values, (value, at) => (at % width === 0 ? `\n${prefix} ` : ' ') + format(value)).join('');
  const decimal = (value: number): string => value.toFixed(6);
  const corner = (index: number): string => `${index + 1}/${index + 1}/${index + 1}`;
  return `o Shell${lines('v', positions, 3, decimal)}${lines('vt', uv0, 2, decimal)}${lines('vn', normals, 3, decimal)}${lines('f', indices, 3, corner)}\n`;
}

async function measureThroughput(): Promise<void> {
  for (const { name, prepare } of cases) {
    const { run, bytes, dispose } = await prepare();
    const { ms } = await race({ ms: async () => run() }, ROUNDS);
    printFigure(name, bytes / ms / 1e3, 'MB/s');
    dispose?.();
  }
}

/** The median percentage of `whole` that is not `part`. It is in CPU time, since deflate runs on several threads. */
async function shareOutside(whole: () => unknown, part: () => unknown): Promise<number> {
  const cpuTimeOf = async (work: () => unknown): Promise<number> => {
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    return user + system;
  };
  const shares: number[] = [];
  while (shares.length < ROUNDS.rounds) shares.push(1 - (await cpuTimeOf(part)) / (await cpuTimeOf(whole)));
  return shares.sort((a, b) => a - b)[shares.length >> 1] * 100;
}

async function measureDeflateShare(shell: Mesh): Promise<void> {
  const mesh = unityMeshOf(shell);
  const file = await encodeDmi(mesh);
  const { width, blocks } = parseExr(file);
  // Blocks of padding are all alike: one is deflated, and none inflated.
  const filled = Math.ceil(dmiLayoutOf(mesh).pixelCount / width / blocks[0].rows);
  const inflate = (count: number): Uint8Array[] =>
    blocks.slice(0, count).map(({ rows, data }) => inflateBlock(data, rows * width * 16));
  const predicted = inflate(filled + 1);
  const encoding = await shareOutside(
    () => encodeDmi(mesh),
    () => Promise.all(predicted.map(deflateBlock)),
  );
  const decoding = await shareOutside(
    () => decodeDmi(file),
    () => inflate(filled),
  );
  printFigure('EXR encoding: time outside deflate (target: under 20)', encoding, '%');
  printFigure('EXR decoding: time outside inflate (target: under 20)', decoding, '%');
}

async function raceGltfTransform(shell: Mesh): Promise<void> {
  const model = modelOfMesh('sample', shell);
  const io = new NodeIO().setVertexLayout(VertexLayout.SEPARATE);
  const document = await io.readBinary(encodeGlb(model));
  const { ours, theirs } = await race(
    { ours: async () => encodeGlb(model), theirs: () => io.writeBinary(document) },
    ROUNDS,
  );
  printFigure('GLB encoding against glTF-Transform', theirs / ours, 'x');
}

async function raceBlender(shell: Mesh, addon: string, blender: string, scratch: string): Promise<void> {
  const [source, out, target] = ['shell.obj', 'out', 'blender.exr'].map((name) => join(scratch, name));
  writeFileSync(source, objOf(shell));
  const script = ['--python-exit-code', '1', '--python-expr', BLENDER_SCRIPT];
  const peer: Command = [blender, '--background', '--factory-startup', ...script, '--', addon, source, target];
  const convert = vrkiln('convert', source, '--to', 'dmi', '--out', out);
  const { theirs, ours } = await race(
    { theirs: () => execute(peer), ours: () => execute(convert) },
    { reset: () => rmSync(out, { recursive: true, force: true }) },
  );
  printFigure(`OBJ of ${shell.positions.length / 3} vertices to EXR, Blender exporter`, theirs, 'ms');
  printFigure('the same, vrkiln convert', ours, 'ms');
  printFigure('speed-up (target: 10)', theirs / ours, 'x');
  printFigure("Blender's EXR", statSync(target).size / 1e6, 'MB');
  printFigure("vrkiln's EXR", statSync(join(out, 'shell.obj.exr')).size / 1e6, 'MB');
}

export const suite: Suite = {
  options: {
    exporter: 'voyage_direct_model_exporter.py, from vr-voyage/direct-model-exporter-blender',
    blender: 'The Blender program (default: blender)',
  },
  async run({ options, scratch }) {
    const shell = sampleShell();
    await measureThroughput();
    await measureDeflateShare(shell);
    await raceGltfTransform(shell);
    if (options.exporter) await raceBlender(shell, options.exporter, options.blender ?? 'blender', scratch);
    else console.log('  The Blender exporter is left out: give --exporter.');
  },
};
