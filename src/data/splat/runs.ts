/** A sample takes short runs of rows, since each run is one read of the disk. */
const RUN_ROWS = 4;

/** Where a pass is among a source's rows. It takes all of them, or a sample. */
export class Runs {
  #next = 0;
  #every = 1;

  constructor(private readonly total: number) {}

  /** As `SplatCursor.sample`. */
  readonly sample = (every: number): void => {
    this.#every = every;
  };

  get isSample(): boolean {
    return this.#every > 1;
  }

  get isDone(): boolean {
    return this.#next >= this.total;
  }

  /** Takes the next rows, `room` at most, and tells how many. `visit` gets each run of them and how many came before. */
  take(room: number, visit: (first: number, count: number, taken: number) => void, longest = room): number {
    const span = RUN_ROWS * this.#every;
    let taken = 0;
    while (taken < room && !this.isDone) {
      let end = this.total;
      if (this.isSample) {
        // Each run lies elsewhere in its span, so that a capture that repeats itself is sampled evenly too.
        const turn = Math.floor(this.#next / span);
        const start = turn * span + RUN_ROWS * Math.floor(((turn * 0.618034) % 1) * this.#every);
        this.#next = this.#next < start + RUN_ROWS ? Math.max(this.#next, start) : (turn + 1) * span;
        end = Math.min(end, start + RUN_ROWS);
      }
      const count = Math.min(end - this.#next, room - taken, longest);
      if (count <= 0) continue;
      visit(this.#next, count, taken);
      this.#next += count;
      taken += count;
    }
    return taken;
  }
}

/** The most rows that a sample of a source in one piece has. */
export const sampleSize = (total: number, every: number): number =>
  Math.min(total, RUN_ROWS * Math.ceil(total / (RUN_ROWS * every)));
