import type { Matrix, Model } from './model.ts';

/** One blend shape of one node's mesh, at a weight from 0 to 1. */
export interface ShapeBind {
  node: number;
  shape: number;
  weight: number;
}

/** By name. Presets have the names of VRM 1.0, such as `happy` and `blink`. */
export type Expressions = Map<string, ShapeBind[]>;

/** What the author allows. A field is absent where the file does not say. */
export interface Permissions {
  /** Who may use it as an avatar: its author, those given a licence, or everyone. */
  use: 'author' | 'licensed' | 'everyone';
  /** `personal` allows individuals to profit, but not companies. */
  commercial: 'no' | 'personal' | 'yes';
  violence: boolean;
  sexual: boolean;
  politicalOrReligious?: boolean;
  antisocialOrHate?: boolean;
  redistribution?: boolean;
  /** `private` allows changes that are not passed on. */
  modification?: 'no' | 'private' | 'yes';
  /** The authors must be credited. */
  credit?: boolean;
}

export interface About {
  title: string;
  version?: string;
  authors: string[];
  licence: string;
  licenceUrl?: string;
  permissions: Permissions;
  /** What is forbidden or required, in sentences. */
  restrictions: string[];
}

export interface Clip {
  name: string;
  /** Each node's world matrix, that many seconds in. Past its end, a clip holds its last frame. */
  worldsAt(seconds: number): Matrix[];
}

/** A file's animations, and its nodes at rest without their meshes. */
export interface Clips {
  skeleton: Model;
  clips: Clip[];
}

/** By their names in VRM 0.x and 1.0, in lower case. */
const PRESETS = new Map(
  Object.entries({
    joy: 'happy',
    sorrow: 'sad',
    fun: 'relaxed',
    a: 'aa',
    i: 'ih',
    u: 'ou',
    e: 'ee',
    o: 'oh',
    blink_l: 'blinkLeft',
    blink_r: 'blinkRight',
    blinkleft: 'blinkLeft',
    blinkright: 'blinkRight',
  }),
);

/** A preset's name as VRM 1.0 spells it. */
export const presetOf = (name: string): string => PRESETS.get(name.toLowerCase()) ?? name.toLowerCase();

/** Where a moment lies among rising times: the key before it, the key after it, and how far between them. */
export function keysAround(times: ArrayLike<number>, time: number): [before: number, after: number, part: number] {
  let before = 0;
  while (before + 1 < times.length && times[before + 1] <= time) before++;
  const after = Math.min(before + 1, times.length - 1);
  const part = (time - times[before]) / (times[after] - times[before]);
  return [before, after, part > 0 && part <= 1 ? part : 0];
}
