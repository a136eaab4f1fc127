import { type ChildProcess, type ForkOptions, fork } from 'node:child_process';
import { distFile } from '../../core/dist.ts';
import type { ParcelNotice, ProcessMessage } from './protocol.ts';

const KEPT_LOG_CHARACTERS = 400;

/** One life of the GPU process. */
export class GpuChild {
  /** Resolves, once the process has gone, to how it ended. */
  readonly ended: Promise<string>;
  readonly #process: ChildProcess;

  constructor(onMessage: (message: ProcessMessage) => void) {
    const child = fork(distFile('gpu.js'), [String(process.pid)], {
      execArgv: [],
      env: {
        // Left to itself, glibc keeps freed targets and textures among Dawn's small objects: 500 MB over a long batch.
        MALLOC_MMAP_THRESHOLD_: '4000000',
        MALLOC_TRIM_THRESHOLD_: '64000000',
        ...process.env,
        // Without this, Mesa wants a display.
        EGL_PLATFORM: 'surfaceless',
        // Asks for llvmpipe where a GPU would otherwise answer.
        ...(process.env.VRKILN_ADAPTER === 'software' && { LIBGL_ALWAYS_SOFTWARE: '1' }),
        // Node would spend tens of milliseconds reading certificates.
        NODE_EXTRA_CA_CERTS: undefined,
      },
      stdio: ['pipe', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
      // Keeps a terminal's Ctrl-C from it. On Windows its hidden console does that.
      detached: process.platform !== 'win32',
      windowsHide: true,
    } as ForkOptions);
    this.#process = child;
    let log = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      log = (log + text).slice(-KEPT_LOG_CHARACTERS);
    });
    // A broken pipe means that the process has ended, which `ended` reports.
    child.stdin?.on('error', () => {});
    let lostReason: string | undefined;
    child.on('message', (message: ProcessMessage) => {
      if (message.type === 'ready') log = '';
      if (message.type === 'lost') lostReason = `lost its device: ${message.reason}`;
      onMessage(message);
    });
    this.ended = new Promise((resolve) => {
      child.on('error', (error) => child.pid ?? resolve(`did not start: ${error.message}`));
      child.on('close', (code, signal) => {
        resolve(lostReason ?? `ended with ${signal ?? `code ${code}`} ${log.replace(/\s+/g, ' ')}`.trim());
      });
    });
  }

  render(parcel: Uint8Array): void {
    this.#process.send({ bytes: parcel.length } satisfies ParcelNotice);
    this.#process.stdin?.write(parcel);
  }

  kill(): void {
    this.#process.kill('SIGKILL');
  }
}
