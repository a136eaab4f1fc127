import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cached } from '../../src/core/cached.ts';
import { sandbox } from '../support/sandbox.ts';
import { diceOf } from './dice.ts';
import { mutate } from './mutate/index.ts';

/** For one trial, beyond what loading the code takes. Sound seeds need a small part of each. */
const CAPS = { seconds: 8, megabytes: 700 };

/** A missing texture is looked for two folders up, which must still be the seed's own. */
const NEST = 'two/down/';

const png = { width: 64, height: 48 };
const OUTPUTS = {
  splats: {
    png,
    slapsplat: { sh: true, compact: true, shader: 'stock' },
    quads: {},
    ply: {},
    spz: {},
    splat: {},
    vrchat: { fit: false },
  },
  models: { png, glb: {}, dmi: {}, unitymesh: {}, unitymodel: {} },
  worlds: { png },
  trails: { png, trail: {} },
};

/**
 * Runs inputs in a process of their own, which is started again after each crash. A seed is
 * `{ name, kind, files, input, targets?, options? }`, where `targets` are the files to change: by default, all.
 */
export class Fuzzer {
  #subject;
  #boxes = new Map();
  #out = sandbox().path('out');

  constructor(readonly caps = CAPS) {}

  /** Resolves to `{ read }`, `{ refusal }` or `{ fault }`. `input` is absolute. */
  async run({ kind, input, options, outputs = OUTPUTS[kind] }, caps = this.caps) {
    this.#subject ??= await this.#start();
    const { child, ended } = this.#subject;
    child.send({ kind, input, options, outputs, caps, out: this.#out });
    const [outcome] = await Promise.race([once(child, 'message'), ended]);
    return outcome;
  }

  /** Runs a seed with some of its files replaced. */
  async runSeed(seed, changed = {}, outputs = undefined) {
    const isNew = !this.#boxes.has(seed);
    const box = cached(this.#boxes, seed, () => sandbox());
    for (const [name, content] of Object.entries({ ...(isNew && seed.files), ...changed })) {
      box.write(NEST + name, content);
    }
    const outcome = await this.run({ outputs, ...seed, input: box.path(NEST + seed.input) });
    for (const name of Object.keys(changed)) box.write(NEST + name, seed.files[name]);
    return outcome;
  }

  /** Runs one mutation of a seed, which `number` decides alone. The outcome has the `changed` file too. */
  async runMutation(seed, number) {
    const dice = diceOf(number);
    const target = dice.pick(seed.targets ?? Object.keys(seed.files));
    const changed = { [target]: await mutate(Buffer.from(seed.files[target]), dice) };
    // One output's refusal would hide what another makes of the input.
    const outputs = Object.entries(seed.outputs ?? OUTPUTS[seed.kind] ?? {}).filter(() => dice.chance(0.7));
    return { ...(await this.runSeed(seed, changed, Object.fromEntries(outputs))), changed };
  }

  close() {
    this.#subject?.child.kill();
  }

  async #start() {
    const child = fork(new URL('subject.ts', import.meta.url), {
      execArgv: ['--import', 'tsx'],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    let lastWords = '';
    child.stderr.on('data', (text) => {
      lastWords = (lastWords + text).slice(-2000);
    });
    const ended = once(child, 'close').then(([code, signal]) => {
      this.#subject = undefined;
      return [{ fault: `${lastWords}The process ended with ${signal ?? code}.` }];
    });
    const [{ fault }] = await Promise.race([once(child, 'message'), ended]);
    if (fault) throw new Error(fault);
    return { child, ended };
  }
}
