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
