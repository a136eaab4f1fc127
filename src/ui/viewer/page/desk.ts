import { vec3 } from 'gl-matrix';
import type { Bounds, Vec3 } from '../../../core/geometry.ts';
import type { UploadedScene } from '../../../render/renderer.ts';
import type { Orbit } from '../../../render/scene.ts';
import type { Opening, Placement, Wish } from '../exhibit.ts';
import { asSwitch, find } from './dom.ts';
import { guideMeshes, planGuides } from './guides.ts';
import { Handles } from './handles.ts';
import { Keys } from './keys.ts';
import { plain } from './numbers.ts';
import { matrixBetween, middleOf, placedBounds, UNPLACED, widthOf } from './placing.ts';
import { Pointers } from './pointers.ts';
import { Rig, type Stance } from './rig.ts';
import type { ExactCamera, Screen } from './screen.ts';
import { Showcase } from './showcase.ts';
import { commandText, overrideText } from './texts.ts';
import { type Piece, Workbench } from './workbench.ts';

/** What a reload keeps. */
interface Memory {
  stance: Stance;
  wish: Wish;
  /** By the id of each switch's button. */
  switches: Record<string, boolean>;
}

/** The camera that sees the subject under one placement as `orbit` does under another, turns aside. */
function following(orbit: Orbit, from: Placement, to: Placement): Orbit {
  const growth = to.scale / from.scale;
  const target = vec3.transformMat4([], orbit.target, matrixBetween(from, to)) as Vec3;
  return { ...orbit, target, distance: orbit.distance * growth, near: orbit.near && orbit.near * growth };
}

/** The page's parts, joined: the camera, the scene that is wished for, the guides and the texts to copy. */
export class Desk implements Piece {
  readonly #showcase: Showcase;
  readonly #rig: Rig;
  readonly #first: Placement;
  readonly #firstMiddle: Vec3;
  readonly #memoryKey: string;
  readonly #switches: Memory['switches'] = { guides: false, adjust: false, 'show-help': true };
  readonly #tools: { workbench: Workbench; handles: Handles } | undefined;
  #bounds: Bounds | undefined;
  #guides: { key: string; scene: UploadedScene } | undefined;

  constructor(
    private readonly opening: Opening,
    private readonly screen: Screen,
    say: (message: string) => void,
  ) {
    const { briefing, exhibit } = opening;
    this.#first = briefing.first.placement ?? UNPLACED;
    this.#showcase = new Showcase(opening, screen, say);
    this.#firstMiddle = middleOf(this.bounds());
    const home = (): Orbit => following(exhibit.home, this.#first, this.placement());
    this.#rig = new Rig(home, briefing.isPlace, widthOf(this.bounds()), screen.redraw);
    if (briefing.capture) {
      const workbench = new Workbench(this, this.#first);
      this.#tools = { workbench, handles: new Handles(this, workbench, screen) };
    }
    // Another command on this port must not inherit the view.
    this.#memoryKey = JSON.stringify([briefing, exhibit.home]);
    const memory: Memory | null = JSON.parse(sessionStorage.getItem(this.#memoryKey) ?? 'null');
    if (memory) this.#rig.take(memory.stance);
    this.#want(memory?.wish ?? briefing.first);
    this.#wireBar(memory?.switches ?? this.#switches);

    const keys = new Keys(this.#rig, screen.redraw);
    new Pointers(this.#rig, screen);
    screen.show({
      aspect: exhibit.aspect,
      background: exhibit.background,
      orbit: () => this.#rig.orbit,
      drawable: () => this.#showcase.shown,
      onFrame: () => {
        keys.walk();
        return this.#switches.guides ? [this.#guideScene()] : [];
      },
      afterFrame: (camera) => this.#tell(camera),
    });
  }

  placement(): Placement {
    return this.#showcase.wish.placement ?? UNPLACED;
  }

  bounds(): Bounds {
    const placement = this.placement();
    this.#bounds ??= placedBounds(this.opening.exhibit.outline, matrixBetween(this.#first, placement), placement.crop);
    return this.#bounds;
  }

  pivot(): Vec3 {
    return vec3.transformMat4([], this.#firstMiddle, matrixBetween(this.#first, this.placement())) as Vec3;
  }

  place(placement: Placement, cameraFollows = false): void {
    const { orbit, turnsHead } = this.#rig;
    if (cameraFollows) this.#rig.take({ orbit: following(orbit, this.placement(), placement), turnsHead });
    this.#want({ ...this.#showcase.wish, placement });
  }

  #want(wish: Wish): void {
    const { capture } = this.opening.briefing;
    this.#showcase.want(wish);
    this.#bounds = undefined;
    this.#tools?.workbench.refresh();
    if (capture) find('#override').textContent = overrideText(capture, this.placement());
    this.screen.redraw();
  }

  #wireBar(initially: Memory['switches']): void {
    const { looks } = this.opening.briefing;
    const wire = (id: string, panels: string[], also?: (isOn: boolean) => void): ((isOn: boolean) => void) =>
      asSwitch(find(`#${id}`), (isOn) => {
        this.#switches[id] = isOn;
        for (const panel of panels) find(panel).hidden = !isOn;
        also?.(isOn);
        this.screen.redraw();
      });
    const { guides, adjust, 'show-help': help } = initially;
    const setGuides = wire('guides', ['#legend']);
    wire('adjust', ['#workbench', '#handles'], setGuides)(adjust);
    setGuides(guides);
    wire('show-help', ['#help'])(help);
    find('#adjust').hidden = !this.#tools;
    find('#reset').onclick = () => this.#rig.reset();

    const chooser = find<HTMLSelectElement>('#look');
    chooser.append(...looks.map(({ label }) => new Option(label)));
    Object.assign(chooser, { hidden: looks.length < 2, selectedIndex: this.#showcase.wish.look });
    chooser.onchange = () => this.#want({ ...this.#showcase.wish, look: chooser.selectedIndex });
  }

  #guideScene(): UploadedScene {
    const plan = planGuides(this.#rig.orbit, this.bounds(), this.#tools?.workbench.box);
    const key = JSON.stringify(plan);
    if (this.#guides?.key !== key) {
      this.#guides?.scene.uploads.destroy();
      this.#guides = { key, scene: this.screen.renderer.upload({ meshes: guideMeshes(plan) }) };
      find('#step').textContent = plain(plan.step);
    }
    return this.#guides.scene;
  }

  #tell(camera: ExactCamera): void {
    const { wish } = this.#showcase;
    const { orbit, turnsHead } = this.#rig;
    find('output').textContent = commandText(this.opening.briefing, wish, camera);
    find('#drag').textContent = turnsHead ? 'look around' : 'orbit';
    if (this.#switches.adjust) this.#tools?.handles.refresh();
    const memory: Memory = { stance: { orbit, turnsHead }, wish, switches: this.#switches };
    sessionStorage.setItem(this.#memoryKey, JSON.stringify(memory));
  }
}
