import { basename, relative, resolve } from 'node:path';
import type { OutputContext } from '../core/context.ts';
import type { Diagnostic } from '../core/errors.ts';
import type { Options } from '../core/options.ts';
import { withForwardSlashes } from '../core/paths.ts';
import { catalog, kinds, outputs } from '../engine/catalog.ts';
import { standalone } from '../engine/standalone.ts';
import { sceneOf } from '../preview/photograph.ts';
import type { GpuHost } from '../render/gpu/host.ts';
import type { Scene } from '../render/scene.ts';
import { type Briefing, type Exhibit, exhibitOf, type Look, type Placement, type Wish } from '../ui/viewer/exhibit.ts';
import { aboutFile } from './about-file.ts';
import type { Invocation } from './invocation.ts';
import { PictureLine } from './picture-line.ts';
import { parseSettings } from './settings.ts';
import { chooseSubject, type Subject } from './subject.ts';

/** The options that the page takes over from the command line. */
const CAMERA = ['width', 'height', 'yaw', 'pitch', 'view', 'eye', 'target', 'fov', 'near'];
const LOOK = ['style', 'brush', 'brightness', 'gamma', 'emission', 'slapsplat', 'vrchat', 'cutaway'];
const PLACEMENT = ['scale', 'rotate', 'translate', 'crop'] as const;
/** Job options whose effect does not depend on the placement. */
const UNAFFECTED = ['up', 'mirror', 'shDegree', 'minOpacity'];

const lookOf = (label: string, setting: string): Look => ({ label, args: ['--set', setting] });
const CAPTURE_LOOKS = [
  lookOf('Gaussians', 'style=gaussian'),
  lookOf('VRChat on PC', 'vrchat=true'),
  lookOf('VRChat on Quest', 'vrchat.platforms=[quest]'),
  lookOf('slapsplat', 'slapsplat=true'),
  lookOf('slapsplat, fitted', 'slapsplat.fit=true'),
];
const WORLD_LOOKS = [lookOf('Cut open', 'cutaway=true'), lookOf('Whole', 'cutaway=false')];

/** All that `view` shows of one input. */
export interface Exhibition {
  subject: Subject;
  warnings: Diagnostic[];
  briefing: Briefing;
  exhibit: Exhibit;
  grant(wish: Wish): Promise<Exhibit>;
}

interface Made {
  scene: Scene;
  /** The axis of a capture's file that was taken as up. */
  up?: unknown;
}

async function make({ kind, output, picture, load }: Subject, context: OutputContext): Promise<Made> {
  const source = await load(context);
  const options = { ...picture, closeUp: true };
  const body = await outputs[output].body();
  const ownScene = 'scene' in body && (body.scene as (...args: unknown[]) => Promise<Scene>);
  const scene = await (ownScene || sceneOf)(source, options, context, kinds[kind]);
  if (kind !== 'splats') return { scene };
  return { scene, up: ((await (await kinds[kind].body()).describe(source, context)) as Options).up };
}

/** The looks on offer, and which of them the command line asks for. */
function looksOf(
  { kind, picture }: Subject,
  asked: string[],
  scene: Scene,
  hasWorld: boolean,
): { looks: Look[]; look: number } {
  if (hasWorld) return { looks: WORLD_LOOKS, look: ((picture as Options).cutaway ?? !picture.eye) ? 0 : 1 };
  const own = { label: asked.join(' ') || 'As it is', args: asked };
  if (kind !== 'splats') return { looks: [own], look: 0 };
  const isGaussian = scene.gaussians?.some((layer) => !layer.blendsInLinearLight);
  const look = isGaussian ? 0 : CAPTURE_LOOKS.findIndex(({ args }) => args.join() === asked.join());
  return look >= 0 ? { looks: CAPTURE_LOOKS, look } : { looks: [...CAPTURE_LOOKS, own], look: CAPTURE_LOOKS.length };
}

async function captureBriefing(path: string, line: PictureLine): Promise<Briefing['capture']> {
  const settings = Object.entries(await parseSettings(line.settings));
  const options = Object.fromEntries(settings.filter(([name]) => Object.hasOwn(catalog.splats.job.shape, name)));
  const previewsExactly = Object.keys(options).every((name) => UNAFFECTED.includes(name));
  return { path: withForwardSlashes(relative('', path)), options, previewsExactly };
}

function placementOf(options: Options): Placement {
  const { scale = 1, rotate = [0, 0, 0], translate = [0, 0, 0], crop } = options as Partial<Placement>;
  return { scale, rotate, translate, crop };
}

/** Every later scene is made from the very arguments that the page shows for it. */
export async function openExhibition(invocation: Invocation, gpu: GpuHost): Promise<Exhibition> {
  async function exhibit(subject: Subject): Promise<Made & { warnings: Diagnostic[] }> {
    const gpuPort = gpu.connect();
    const place = { gpuPort, allow: invocation.list('allow') };
    const work = (): ReturnType<typeof standalone<Made>> => standalone(place, (context) => make(subject, context));
    const { value, warnings } = await aboutFile(subject.path, work).finally(() => gpuPort.close());
    return { ...value, warnings };
  }

  const subject = await chooseSubject(invocation);
  const { scene, up, warnings } = await exhibit(subject);
  const isCapture = subject.kind === 'splats';
  const hasWorld = subject.kind === 'worlds' || 'world' in subject.picture;
  const typed = PictureLine.of(invocation);
  const { looks, look } = looksOf(subject, typed.only(LOOK).words, scene, hasWorld);
  // `up: auto` stands back for a job that turns the capture itself, so the axis that it chose is named.
  const line = typed
    .without([...LOOK, ...(isCapture ? [...PLACEMENT, 'up'] : [])])
    .plus(up ? ['--set', `up=${up}`] : []);
  const title = basename(resolve(subject.path));
  const briefing: Briefing = {
    title,
    command: ['render', ...line.inputs, '-o', `${title}.view.png`, ...line.without(CAMERA).words],
    isWindows: process.platform === 'win32',
    looks,
    first: { look, placement: isCapture ? placementOf(subject.options) : undefined },
    isPlace: hasWorld || (isCapture && scene.framing.orbit !== undefined),
    capture: isCapture ? await captureBriefing(subject.path, line) : undefined,
  };

  async function grant({ look, placement }: Wish): Promise<Exhibit> {
    const placing = PLACEMENT.flatMap((name) =>
      placement?.[name] ? ['--set', `${name}=${JSON.stringify(placement[name])}`] : [],
    );
    const wished = await chooseSubject(line.plus([...looks[look].args, ...placing]).invocation);
    return exhibitOf((await exhibit(wished)).scene, wished.picture);
  }
  return { subject, warnings, briefing, exhibit: exhibitOf(scene, subject.picture), grant };
}
