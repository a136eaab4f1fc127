import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { AssetError } from '../../core/errors.ts';
import { isWithin, portablePath } from '../../core/paths.ts';
import { renamePatiently } from '../../core/rename.ts';
import { plainText, type SharedFile, signatureOf } from '../../core/unity-context.ts';
import { writingIn } from '../task/diagnose.ts';
import type { Folders } from '../task/task.ts';
import { DiskIndex, readGuid } from './disk-index.ts';
import { claimGuid } from './guid-claims.ts';
import { SHARED_FOLDER, sharedStatePath } from './layout.ts';
import { holderOf, projectOf } from './project.ts';
import { readJson } from './records.ts';
import { statOf } from './stamps.ts';

/** `at` is where the project held it when last seen, relative to `out`. */
type Known = SharedFile & { at: string };

const textAt = (path: string): string | undefined => (statOf(path)?.isFile() ? readFileSync(path, 'utf8') : undefined);

/**
 * Sees to it that the Unity project around `out` holds each shared file once: where it already is, even if another
 * output folder or a package brought it, or else in `out`.
 */
export class SharedFiles {
  /** The text that this run has seen to, by name. */
  readonly #placed = new Map<string, string>();

  constructor(
    private readonly folders: Folders,
    /** A free name on the same disk. */
    private readonly temporary: string,
    private readonly notify: (message: string) => void,
  ) {}

  /** For an asset that is up to date. It brings back a file that has gone since. */
  restore(name: string): void {
    const known = this.#placed.has(name) ? undefined : this.#known(name);
    if (known) this.place(known);
  }

  place({ name, guid, text, meta }: SharedFile): void {
    if (this.#placed.get(name) === text) return;
    const { out } = this.folders;
    const known = this.#known(name);
    const path = this.#placeFor(guid, known?.at, join(out, SHARED_FOLDER, name));
    const at = portablePath(out, path);
    writingIn(dirname(path), () => {
      this.#update(path, { name, guid, text, meta });
      if (known?.text === text && known.at === at) return;
      this.#write(sharedStatePath(out, name), JSON.stringify({ name, guid, text, meta, at }));
    });
    if (known?.at !== at && !isWithin(out, path)) this.notify(`The project has ${name} already, so ${path} is used.`);
    this.#placed.set(name, text);
  }

  #known(name: string): Known | undefined {
    return readJson<Known>(sharedStatePath(this.folders.out, name));
  }

  #placeFor(guid: string, lastSeen: string | undefined, own: string): string {
    const { out, root } = this.folders;
    const project = projectOf(this.folders);
    const mayUse = (path: string): boolean => isWithin(project ?? out, path) && isWithin(root ?? path, path);
    const last = lastSeen && resolve(out, lastSeen);
    if (last && mayUse(last) && readGuid(`${last}.meta`) === guid) return last;
    if (!project) return own;
    const claim = { path: own, staging: dirname(this.temporary) };
    const holder = holderOf(new DiskIndex(this.folders), project, guid) ?? claimGuid(project, guid, claim);
    return mayUse(holder) ? holder : own;
  }

  #update(path: string, { guid, text, meta }: SharedFile): void {
    const [current, currentMeta] = [textAt(path), textAt(`${path}.meta`)];
    const hasGuid = readGuid(`${path}.meta`) === guid;
    const isCurrent = current !== undefined && plainText(current) === plainText(text);
    if (hasGuid && isCurrent) return;
    if (current !== undefined && !isCurrent && !currentMeta?.includes(signatureOf(current))) {
      if (!hasGuid)
        throw new AssetError('foreign-file', `${path} is in the way, and vrkiln did not write it. Move it.`);
      if (!currentMeta?.includes(signatureOf(text))) {
        this.notify(`${path} has been edited, so it was not brought up to date. Delete it to get the new one.`);
      }
      return;
    }
    this.#write(path, text);
    this.#write(`${path}.meta`, meta);
  }

  #write(path: string, text: string): void {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(this.temporary, text);
    renamePatiently(this.temporary, path);
  }
}
