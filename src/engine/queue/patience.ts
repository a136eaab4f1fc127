import { now } from '../../core/clock.ts';
import { AssetError } from '../../core/errors.ts';
import type { Answer } from './protocol.ts';

const DEFAULT_WAIT_SECONDS = 60;
const NOTICE_AFTER_MS = 2000;
/** When every worker has refused, a better one is less likely to come. */
const WAIT_AFTER_REFUSAL_MS = 10_000;

/** Decides when a coordinator says that Redis or its workers are missing, and when it gives up. */
export class Patience {
  readonly #waitMs: number;
  #redisSeen = now();
  #workerSeen = now();
  #refusal: { message: string; since: number; seen: number } | undefined;
  #redisReply = '';
  readonly #told = new Set<string>();

  constructor(
    private readonly host: string,
    waitSeconds = DEFAULT_WAIT_SECONDS,
    private readonly notify: (message: string) => void,
  ) {
    this.#waitMs = waitSeconds * 1000;
  }

  redisAnswered(): void {
    // Workers could not be heard while it was away.
    if (now() - this.#redisSeen > NOTICE_AFTER_MS) this.#workerSeen = now();
    this.#redisSeen = now();
    this.#redisReply = '';
  }

  redisRefused(reply: string): void {
    this.#redisReply = ` (${reply})`;
  }

  workersAnswered(answers: [worker: string, answer: Answer][]): void {
    for (const [worker, answer] of answers) {
      if (answer === null) this.#workerSeen = now();
      else {
        const message = `Worker ${worker} cannot take this run: ${answer}`;
        this.#refusal = { message, since: this.#refusal?.since ?? now(), seen: now() };
        this.#tell(message);
      }
    }
  }

  /** The error to end the run with, once it is time to. */
  check(): AssetError | undefined {
    const seconds = this.#waitMs / 1000;
    const withoutRedis = now() - this.#redisSeen;
    if (withoutRedis > NOTICE_AFTER_MS) {
      const message = `Redis at ${this.host} has stopped answering${this.#redisReply}.`;
      if (withoutRedis > this.#waitMs)
        return new AssetError('queue-unreachable', `${message} Run again when it is back.`);
      this.#tell(`${message} Waiting up to ${seconds} s for it.`);
      return undefined;
    }

    const withoutWorkers = now() - this.#workerSeen;
    if (withoutWorkers < NOTICE_AFTER_MS) return undefined;
    if (this.#refusal && now() - this.#refusal.seen > NOTICE_AFTER_MS) this.#refusal = undefined;
    if (this.#refusal && Math.min(withoutWorkers, now() - this.#refusal.since) > WAIT_AFTER_REFUSAL_MS) {
      return new AssetError('no-workers', `No worker can take this run. ${this.#refusal.message}`);
    }
    const message = `No workers are serving the queue at ${this.host}. Start one with "vrkiln worker --queue URL".`;
    if (withoutWorkers > this.#waitMs) return new AssetError('no-workers', message);
    if (!this.#refusal) this.#tell(`${message} Waiting up to ${seconds} s.`);
    return undefined;
  }

  #tell(message: string): void {
    if (!this.#told.has(message)) this.notify(message);
    this.#told.add(message);
  }
}
