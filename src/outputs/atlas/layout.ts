/** The largest image that VRChat downloads. */
export const SHEET_SIDE = 2048;

export interface Size {
  width: number;
  height: number;
}

export interface Entry {
  /** Stays the same while the asset does. */
  key: string;
  /** Of its picture's bytes. */
  hash: string;
}

export interface Seat extends Entry {
  /** Counted row by row from the top left of the first sheet. */
  cell: number;
}

/** An entry keeps its cell, by its key or, once renamed, by its picture. Newcomers fill the lowest free cells. */
export function seat(entries: Entry[], earlier: Seat[]): Seat[] {
  const keys = new Set(entries.map(({ key }) => key));
  const byKey = new Map(earlier.map(({ key, cell }) => [key, cell]));
  const departed = new Map(earlier.filter(({ key }) => !keys.has(key)).map(({ hash, cell }) => [hash, cell]));
  const kept = entries.map(({ key, hash }) => {
    if (byKey.has(key)) return byKey.get(key);
    const cell = departed.get(hash);
    departed.delete(hash);
    return cell;
  });
  const taken = new Set(kept);
  let free = 0;
  return entries.map(({ key, hash }, index) => {
    while (taken.has(free)) free++;
    return { key, hash, cell: kept[index] ?? free++ };
  });
}

export const cellsPerSheet = ({ width, height }: Size): number =>
  Math.floor(SHEET_SIDE / width) * Math.floor(SHEET_SIDE / height);

/** `left` and `top` are in pixels from the sheet's top left. */
export function placeOf(cell: number, size: Size): { sheet: number; left: number; top: number } {
  const [columns, within] = [Math.floor(SHEET_SIDE / size.width), cell % cellsPerSheet(size)];
  return {
    sheet: Math.floor(cell / cellsPerSheet(size)),
    left: (within % columns) * size.width,
    top: Math.floor(within / columns) * size.height,
  };
}
