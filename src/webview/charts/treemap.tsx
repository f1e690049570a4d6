import { type HierarchyRectangularNode, hierarchy, treemap } from 'd3-hierarchy';
import { useWidth } from './hooks';

export interface Tile {
  name: string;
  colour: string;
  value: number;
  /** `value` for people. */
  figure: string;
  children?: Tile[];
  onChoose?: () => void;
}

const HEADER = 22;
const LINE = 18;
const WIDTHS = { name: 52, nameAndFigure: 130 };
const SMALLEST_EDGE = 3;

type Placed = HierarchyRectangularNode<Tile>;

const hasHeader = ({ depth, x0, x1, y0, y1 }: Placed): boolean =>
  depth > 0 && y1 - y0 > 2 * HEADER && x1 - x0 >= WIDTHS.name;

/** A tile is opened up only where it has room for its own name above its parts. */
const tilesIn = (node: Placed): Placed[] =>
  (node.children ?? [])
    .filter(({ x0, x1, y0, y1 }) => Math.min(x1 - x0, y1 - y0) >= SMALLEST_EDGE)
    .flatMap((child) => [child, ...(hasHeader(child) ? tilesIn(child) : [])]);

function TileBox({ node }: { node: Placed }) {
  const { data, depth, children, x0, x1, y0, y1 } = node;
  const [width, height] = [x1 - x0, y1 - y0];
  const isBranch = children !== undefined && hasHeader(node);
  const hasName = width >= WIDTHS.name && height >= LINE;
  const hasFigure = isBranch ? width >= WIDTHS.nameAndFigure : hasName && height >= 2 * LINE;
  const classes = ['tile', isBranch && 'branch', isBranch && depth === 1 && 'top', hasName && 'labelled'];
  return (
    <div
      aria-hidden="true"
      class={classes.filter(Boolean).join(' ')}
      title={`${data.name} · ${data.figure}`}
      onClick={data.onChoose}
      style={{
        left: `${x0}px`,
        top: `${y0}px`,
        width: `${width}px`,
        height: `${height}px`,
        cursor: data.onChoose && 'pointer',
        '--colour': `var(--${data.colour})`,
      }}
    >
      {hasName && <span class="clip">{data.name}</span>}
      {hasFigure && <span class="clip amount">{data.figure}</span>}
    </div>
  );
}

/** The tiles are for the pointer: the table under them does the same by keyboard. */
export function Treemap({ label, tiles }: { label: string; tiles: Tile[] }) {
  const [ref, width] = useWidth();
  const height = width < 480 ? 280 : 380;
  const levels = hierarchy<Tile>({ name: '', colour: '', value: 0, figure: '', children: tiles })
    .sum((tile) => (tile.children ? 0 : tile.value))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const root = treemap<Tile>()
    .size([width, height])
    .round(true)
    .paddingInner(({ depth }) => [5, 4][depth] ?? 1)
    .paddingTop((node) => (hasHeader(node) ? (node.depth === 1 ? HEADER : LINE) : 0))(levels);
  return (
    <div ref={ref} class="treemap" role="img" aria-label={label} style={{ height: `${height}px` }}>
      {tilesIn(root).map((node, index) => (
        <TileBox key={index} node={node} />
      ))}
    </div>
  );
}
