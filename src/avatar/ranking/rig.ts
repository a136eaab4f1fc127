import { cached } from '../../core/cached.ts';
import type { ComponentType } from '../../unity/project/avatar-components.ts';
import { PlacedComponent } from '../../unity/project/component.ts';
import { type GameObject, membersOf } from '../../unity/project/hierarchy.ts';

/** The objects and components that would be uploaded: disabled ones too, but none that is editor-only. */
export class Rig {
  /** Parents first. */
  readonly members: number[];
  /** By member. */
  readonly children = new Map<number, number[]>();
  readonly #byType = new Map<ComponentType, PlacedComponent[]>();

  constructor(
    readonly objects: GameObject[],
    root: number,
  ) {
    this.members = membersOf(objects, root);
    for (const index of this.members) {
      this.children.get(objects[index].parent)?.push(index);
      this.children.set(index, []);
      for (const [slot, component] of objects[index].components.entries()) {
        if (component) cached(this.#byType, component.type, () => []).push(new PlacedComponent(component, index, slot));
      }
    }
  }

  all(...types: ComponentType[]): PlacedComponent[] {
    return types.flatMap((type) => this.#byType.get(type) ?? []);
  }

  has(object: number | undefined): object is number {
    return this.children.has(object ?? -1);
  }
}
