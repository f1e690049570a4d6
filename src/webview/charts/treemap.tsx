import { hierarchy, treemap } from 'd3-hierarchy';
import { useWidth } from './hooks';

export interface Tile {
  /** Unique among its siblings. */
  key: string;
  name: string;
  colour: string;
  value: number;
  /** `value` for people. */
  figure: string;
  children?: Tile[];
  onChoose?: () => void;
}

const HEADER = 22;
const LABEL = { width: 44, height: 18 };
const SMALLEST_EDGE = 2;

/** Two levels of tiles. They are for the pointer: the table beside it does the same by keyboard. */
export function Treemap({ label, tiles }: { label: string; tiles: Tile[] }) {
  const [ref, width] = useWidth();
  const height = width < 480 ? 260 : 340;
  const top: Tile = { key: '', name: '', colour: '', value: 0, figure: '', children: tiles };
  const twoLevels = hierarchy(top, (tile) => (tile === top || tiles.includes(tile) ? tile.children : undefined))
    .sum((tile) => (tile === top || (tiles.includes(tile) && tile.children?.length) ? 0 : tile.value))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const root = treemap<Tile>()
    .size([width, height])
    .round(true)
    .paddingInner((node) => (node.depth ? 1 : 3))
    .paddingTop((node) => (node.depth && node.y1 - node.y0 > 2 * HEADER ? HEADER : 0))(twoLevels);
  const visible = root
    .descendants()
    .filter(({ depth, x0, x1, y0, y1 }) => depth && Math.min(x1 - x0, y1 - y0) >= SMALLEST_EDGE);
  return (
    <div ref={ref} class="treemap" role="img" aria-label={label} style={{ height: `${height}px` }}>
      {visible.map(({ data, parent, children, x0, x1, y0, y1 }) => {
        const hasRoom = (lines: number) => x1 - x0 >= LABEL.width && y1 - y0 >= lines * LABEL.height;
        const isLabelled = children ? hasRoom(1) && y1 - y0 > 2 * HEADER : hasRoom(1);
        return (
          <div
            key={`${parent?.data.key}/${data.key}`}
            aria-hidden="true"
            class={children ? 'tile branch' : 'tile'}
            title={`${data.name} · ${data.figure}`}
            onClick={data.onChoose}
            style={{
              left: `${x0}px`,
              top: `${y0}px`,
              width: `${x1 - x0}px`,
              height: `${y1 - y0}px`,
              cursor: data.onChoose && 'pointer',
              '--colour': `var(--${data.colour})`,
            }}
          >
            {isLabelled && <span class="clip">{children ? `${data.name} · ${data.figure}` : data.name}</span>}
            {!children && hasRoom(2) && <span class="clip">{data.figure}</span>}
          </div>
        );
      })}
    </div>
  );
}
