import { AssetError } from '../../core/errors.ts';
import { GpuChild } from './child.ts';
import { crashRemedy } from './remedies.ts';

/** The adapter that pictures would be drawn on. Throws an `AssetError` that says what to install if there is none. */
export function describeAdapter(): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = new GpuChild((message) => {
      if (message.type === 'ready') resolve(message.adapter);
      if (message.type === 'unavailable') reject(new AssetError(message.error.code, message.error.message));
      child.kill();
    });
    child.ended.then((how) => {
      reject(new AssetError('gpu-crashed', `The GPU process ${how}. ${crashRemedy()}`));
    });
  });
}
