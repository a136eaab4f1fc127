import { readFile } from 'node:fs/promises';
import sharp from 'sharp';

/** Each peer draws this many avatars at once. */
export const LANES = 2;

/** Another program that draws a model. */
export interface Peer {
  name: string;
  /** The path to give it for a model. This is not timed. */
  prepare(model: string): string;
  /** Resolves to the PNG that it wrote. */
  draw(model: string, lane: number): Promise<string>;
  close(): Promise<void>;
}

/** Whether the peer gives a picture with something in it. Trying also warms it up. */
export async function canDraw(peer: Peer, model: string): Promise<boolean> {
  try {
    const [picture] = await Promise.all(Array.from({ length: LANES }, (_, lane) => peer.draw(model, lane)));
    return (await sharp(await readFile(picture)).stats()).channels[0].stdev > 1;
  } catch {
    return false;
  }
}

export async function drawAll(peer: Peer, models: string[]): Promise<void> {
  const waiting = models.values();
  const work = async (_: unknown, lane: number): Promise<void> => {
    for (const model of waiting) await peer.draw(model, lane);
  };
  await Promise.all(Array.from({ length: LANES }, work));
}
