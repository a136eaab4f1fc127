import { messageOf } from '../../../core/errors.ts';
import { unpackParcel } from '../../../render/parcel.ts';
import { ADAPTER_OPTIONS, requestDevice } from '../../../render/renderer.ts';
import type { Opening } from '../exhibit.ts';
import { Desk } from './desk.ts';
import { enableCopyButtons, find } from './dom.ts';
import { Screen } from './screen.ts';

const NO_WEBGPU =
  'This browser has no WebGPU, which the viewer draws with. Open this address in a current Chrome, Edge, Firefox or Safari with graphics acceleration on (on Linux, Chrome may need chrome://flags/#enable-unsafe-webgpu), or make a picture with "vrkiln render".';
const STOPPED = 'The command has stopped. You can still look around and copy from this page, or close it.';

const canvas = find<HTMLCanvasElement>('canvas');
let hasStopped = false;

function say(message: string): void {
  find('[role=status]').textContent = hasStopped ? STOPPED : message;
}

/** Says when the command ends, and ends it on Esc. A later command on the same port has another `session`. */
function follow(session: string): void {
  const query = new URLSearchParams({ session });
  const line = new EventSource(`alive?${query}`);
  function stop(): void {
    line.close();
    hasStopped = true;
    say('');
  }
  line.onerror = stop;
  addEventListener('keydown', ({ key, target }) => {
    if (key !== 'Escape' || hasStopped) return;
    if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) return canvas.focus();
    stop();
    // The command may have been ended already.
    fetch(`quit?${query}`, { method: 'POST' }).catch(() => {});
  });
}

async function start(): Promise<void> {
  const [adapter, response] = await Promise.all([navigator.gpu?.requestAdapter(ADAPTER_OPTIONS), fetch('scene')]);
  const opening = unpackParcel<Opening>(await response.arrayBuffer());
  document.title = `${opening.briefing.title} - vrkiln`;
  follow(opening.session);
  if (!adapter) return say(NO_WEBGPU);
  const device = await requestDevice(adapter);
  device.lost.then(({ message }) => say(`The GPU stopped: ${message} Reload the page.`));
  device.onuncapturederror = ({ error }) => say(`The GPU could not draw it: ${error.message}`);
  new Desk(opening, new Screen(canvas, device), say);
  enableCopyButtons();
  // After a click on a button, Space should still rise and not press it again.
  addEventListener(
    'click',
    ({ target, detail }) => detail > 0 && target instanceof HTMLButtonElement && canvas.focus(),
  );
}

start().catch((error) => say(`The scene could not be shown: ${messageOf(error)}`));
