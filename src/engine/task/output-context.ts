import { readFileSync, rmSync } from 'node:fs';
import { dirname, posix } from 'node:path';
import type { MessagePort } from 'node:worker_threads';
import { cached } from '../../core/cached.ts';
import type { FileOptions, OutputContext, OutputFile } from '../../core/context.ts';
import { portablePath } from '../../core/paths.ts';
import type { SharedFile } from '../../core/unity-context.ts';
import { readGuid } from '../store/disk-index.ts';
import { claimGuid } from '../store/guid-claims.ts';
import { hashText } from '../store/hash.ts';
import { holderOf, projectOf } from '../store/project.ts';
import { sizeAndTimeOf, statOf } from '../store/stamps.ts';
import { readError } from './diagnose.ts';
import { RecordingContext } from './read-context.ts';
import { StagedFile } from './staged-file.ts';
import type { StepRecord } from './task.ts';
import { confine, type Workspace } from './workspace.ts';

/** Where one asset's files go. */
export interface Destination {
  assetPath: string;
  guidSeed: string;
  requested: Record<string, unknown>;
  needs?: string[];
  /** The steps of the asset's last build. */
  earlier?: StepRecord[];
  gpuPort: MessagePort | null;
  finalPath(suffix: string): string;
  /** A name that no other file has. */
  temporaryPath(suffix: string): string;
}

export interface StagedOutput {
  suffix: string;
  file: StagedFile;
  editable: boolean;
  /** The size and time of the file in `out` when it was first looked at, so that a later edit is noticed. */
  basedOn: string | null;
}

export class StagingContext extends RecordingContext implements OutputContext {
  readonly name: string;
  readonly assetPath: string;
  readonly requested: Record<string, unknown>;
  readonly needs: ReadonlySet<string>;
  readonly gpuPort: MessagePort | null;
  readonly staged: StagedOutput[] = [];
  readonly shared: SharedFile[] = [];
  readonly stats: Record<string, unknown> = {};
  readonly unusualGuids: Record<string, string> = {};
  toRemember: unknown;
  usedGuidSeed: string | undefined;
  #hasRival: boolean | undefined;
  readonly #newGuids = new Map<string, string>();
  readonly #seen = new Map<string, string | null>();

  constructor(
    workspace: Workspace,
    private readonly destination: Destination,
    readonly remembered: unknown,
  ) {
    super(workspace);
    this.assetPath = destination.assetPath;
    this.name = posix.basename(destination.assetPath);
    this.requested = destination.requested;
    this.needs = new Set(destination.needs);
    this.gpuPort = destination.gpuPort;
    this.toRemember = remembered;
  }

  create(suffix: string, { editable = false }: FileOptions = {}): OutputFile {
    const basedOn = this.#look(suffix);
    const folder = this.display(dirname(this.destination.finalPath(suffix)));
    const file = new StagedFile(this.destination.temporaryPath(suffix), folder);
    this.staged.push({ suffix, file, editable, basedOn });
    return file;
  }

  async write(suffix: string, data: Uint8Array | string, options?: FileOptions): Promise<void> {
    const file = this.create(suffix, options) as StagedFile;
    await this.stage('write', () => file.write(data));
    await file.close();
  }

  async discard(suffix: string): Promise<void> {
    const index = this.staged.findIndex((output) => output.suffix === suffix);
    const [{ file }] = this.staged.splice(index, 1);
    await file.close();
    rmSync(file.path, { force: true });
  }

  existing(suffix: string): Buffer | null {
    const path = this.destination.finalPath(suffix);
    try {
      return this.#look(suffix) !== null && statOf(path)?.isFile() ? readFileSync(path) : null;
    } catch (error) {
      throw readError(error, this.display(path));
    }
  }

  guid(suffix: string): string {
    const meta = `${suffix}.meta`;
    const kept = this.#look(meta) !== null && readGuid(this.destination.finalPath(meta));
    const usual = this.packedGuid(suffix);
    const guid = kept || cached(this.#newGuids, suffix, () => this.#freeGuid(usual, suffix));
    if (guid !== usual) this.unusualGuids[suffix] = guid;
    return guid;
  }

  packedGuid(suffix: string): string {
    this.usedGuidSeed = this.destination.guidSeed;
    return hashText(`${this.destination.guidSeed}\0${suffix}`);
  }

  sharedGuid(name: string): string {
    return hashText(`\0shared\0${name}`);
  }

  share(file: SharedFile): void {
    this.shared.push(file);
  }

  remember(value: unknown): void {
    this.toRemember = value;
  }

  addStats(fields: Record<string, unknown>): void {
    Object.assign(this.stats, fields);
  }

  gpuSpan(start: number, end: number): void {
    this.workspace.spans.push({ name: 'render', start, end, gpu: true });
  }

  async closeFiles(): Promise<void> {
    await Promise.all(this.staged.map(({ file }) => file.close()));
  }

  /** People delete a file to undo their edits, and Unity deletes its `.meta` too. Their scenes still refer to it. */
  #earlierGuid(suffix: string): string | undefined {
    const { earlier = [] } = this.destination;
    return earlier.find(({ guids, guidSeed }) => guids?.[suffix] && guidSeed === this.usedGuidSeed)?.guids?.[suffix];
  }

  /** Another output folder of the project may hold the usual one, or a file that someone has moved. */
  #freeGuid(usual: string, suffix: string): string {
    const { memory } = this.workspace;
    memory.project ??= projectOf(this.folders) ?? '';
    const { project, index } = memory;
    const earlier = this.#earlierGuid(suffix);
    if (!project) return earlier ?? usual;
    const path = this.destination.finalPath(suffix);
    const next = (guid: string): string => hashText(`${guid}\0${portablePath(project, path).normalize('NFC')}`);
    const isHeld = (guid: string): boolean => (holderOf(index, project, guid) ?? path) !== path;
    if (earlier && !isHeld(earlier)) return earlier;
    // One claim stands for all of an output's files.
    const claim = { path, staging: dirname(this.destination.temporaryPath(suffix)) };
    this.#hasRival ??= isHeld(usual) ? undefined : claimGuid(project, usual, claim) !== path;
    let guid = this.#hasRival ? next(usual) : usual;
    while (isHeld(guid)) guid = next(guid);
    return guid;
  }

  #look(suffix: string): string | null {
    return cached(this.#seen, suffix, () => {
      const path = this.destination.finalPath(suffix);
      confine(this.folders.root, path, this.assetPath + suffix);
      return sizeAndTimeOf(statOf(path));
    });
  }
}
