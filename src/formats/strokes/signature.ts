export const LOG_MARKER = '[QVPEN_EXPORTER] ';

/** The strokes of a `.tilt`, in its zip or its folder. */
export const SKETCH_FILE = 'data.sketch';

export const isTilt = (start: Buffer): boolean => start.toString('latin1', 0, 4) === 'tilT';

export const isJson = (start: Buffer): boolean => /^\s*(\{|\[(?!QVPEN))/.test(start.toString('utf8', 0, 4096));

/** Its lines start like `2025.01.06 21:05:53 Log        -  `. */
export const isVrchatLog = (start: Buffer): boolean =>
  /^\s*\d{4}\.\d\d\.\d\d \d\d:\d\d:\d\d /.test(start.toString('utf8', 0, 4096)) || start.includes(LOG_MARKER);
