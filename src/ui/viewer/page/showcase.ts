import { mat4 } from 'gl-matrix';
import { messageOf } from '../../../core/errors.ts';
import { unpackParcel } from '../../../render/parcel.ts';
import type { UploadedScene } from '../../../render/renderer.ts';
import type { GaussianLayer } from '../../../render/scene.ts';
import type { Exhibit, Opening, Wish } from '../exhibit.ts';
import { placeLayer, UNPLACED } from './placing.ts';
import type { Screen } from './screen.ts';

/** The command is asked for a scene only once edits have paused for this long. */
const PAUSE_MILLISECONDS = 500;
const BARE: Wish = { look: 0, placement: UNPLACED };
/** Enough to switch between two looks at once. */
const KEPT_SCENES = 2;

/** The Gaussians with no placement, which the page moves and crops by itself. */
interface Preview {
  scene: UploadedScene;
  layer: GaussianLayer;
  upright: mat4;
}

const keyOf = (wish: Wish): string => JSON.stringify(wish);

/** Keeps what is drawn in step with what is wished for: at once by a preview, and then as the command makes it. */
export class Showcase {
  shown: UploadedScene;
  wish: Wish;
  readonly #made = new Map<string, UploadedScene>();
  #preview: Promise<Preview> | undefined;
  #pending = new AbortController();

  constructor(
    private readonly opening: Opening,
    private readonly screen: Screen,
    private readonly say: (message: string) => void,
  ) {
    const { briefing, exhibit } = opening;
    this.wish = briefing.first;
    if (keyOf(this.wish) === keyOf(BARE)) {
      const preview = this.#previewOf(exhibit);
      this.#preview = Promise.resolve(preview);
      this.shown = preview.scene;
    } else {
      this.shown = screen.renderer.upload(exhibit.layers);
      this.#made.set(keyOf(this.wish), this.shown);
    }
  }

  want(wish: Wish): void {
    const isEdit = wish.look === this.wish.look;
    this.wish = wish;
    this.#pending.abort();
    this.#pending = new AbortController();
    const { signal } = this.#pending;
    this.screen.busyWith(
      this.#fulfil(wish, isEdit, signal).catch((error) => signal.aborted || this.say(messageOf(error))),
    );
  }

  async #fulfil(wish: Wish, isEdit: boolean, signal: AbortSignal): Promise<void> {
    const { capture, looks } = this.opening.briefing;
    const made = this.#made.get(keyOf(wish));
    if (made) return this.#show(made);
    const previewIsFinal = wish.look === 0 && (capture?.previewsExactly || keyOf(wish) === keyOf(BARE));
    if (wish.placement && (isEdit || previewIsFinal)) {
      this.#preview ??= this.#ask(BARE).then((exhibit) => this.#previewOf(exhibit));
      const { scene, layer, upright } = await this.#preview;
      signal.throwIfAborted();
      placeLayer(layer, upright, wish.placement);
      this.#show(scene);
      if (previewIsFinal) return;
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
      signal.throwIfAborted();
    }
    this.say(`Making ${looks[wish.look].label}…`);
    const scene = this.screen.renderer.upload((await this.#ask(wish, signal)).layers);
    this.#made.set(keyOf(wish), scene);
    this.#show(scene);
    for (const [key, old] of [...this.#made].slice(0, -KEPT_SCENES)) {
      old.uploads.destroy();
      this.#made.delete(key);
    }
  }

  #show(scene: UploadedScene): void {
    this.shown = scene;
    this.say('');
    this.screen.redraw();
  }

  #previewOf({ layers }: Exhibit): Preview {
    const [layer] = layers.gaussians as GaussianLayer[];
    return { scene: this.screen.renderer.upload(layers), layer, upright: mat4.copy([], layer.transform) };
  }

  async #ask(wish: Wish, signal?: AbortSignal): Promise<Exhibit> {
    const query = new URLSearchParams({ session: this.opening.session, for: keyOf(wish) });
    const response = await fetch(`wish?${query}`, { signal });
    if (!response.ok) throw new Error(await response.text());
    return unpackParcel(await response.arrayBuffer());
  }
}
