/** A cell of the grid. The headers are row -1. */
export interface Spot {
  row: number;
  column: number;
}

const PAGE = 25;

/** Where a key leads, if it is one that moves. */
export function spotAfter(
  key: string,
  far: boolean,
  { row, column }: Spot,
  rows: number,
  columns: number,
): Spot | undefined {
  const stride = far ? Infinity : 1;
  const moves: Record<string, [number, number]> = {
    ArrowUp: [-stride, 0],
    ArrowDown: [stride, 0],
    ArrowLeft: [0, -stride],
    ArrowRight: [0, stride],
    PageUp: [-PAGE, 0],
    PageDown: [PAGE, 0],
    Home: [far ? -Infinity : 0, -Infinity],
    End: [far ? Infinity : 0, Infinity],
  };
  const move = moves[key];
  return (
    move && {
      row: Math.max(-1, Math.min(rows - 1, row + move[0])),
      column: Math.max(0, Math.min(columns - 1, column + move[1])),
    }
  );
}
