/** A whole-process comparison. Each file in `suites/` exports one as `suite`. */
export interface Suite {
  /** The command-line options that it takes, such as a peer's path, each with its help text. */
  options: Record<string, string>;
  /** Prints its figures. A comparison whose peer was not given is left out, with a line saying so. */
  run(settings: SuiteSettings): Promise<void>;
}

export interface SuiteSettings {
  options: Record<string, string | undefined>;
  /** The shared material (`VRKILN_SHARED`), for real inputs. */
  shared: string | undefined;
  /** An empty folder, removed afterwards. */
  scratch: string;
}
