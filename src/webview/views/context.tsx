import { useRef } from 'preact/hooks';
import { formatCount, formatTokens } from '../../core/format';
import { SeriesName } from '../charts/legend';
import { type Tile, Treemap } from '../charts/treemap';
import { send, t, useKeptForConversation, useReceived, useSaved, useShow } from '../host';
import { Button } from '../parts/button';
import { Card } from '../parts/card';
import { Clipped, FileLink, LineLink } from '../parts/links';
import { Awaiting, NoRequests } from '../parts/placeholder';
import { type Column, Table } from '../parts/table';
import { ToggleGroup } from '../parts/toggle-group';
import { percent } from '../words';
import { Files, Heaviest, WEIGHT_COLUMNS } from './context-lists';
import {
  type ContextPart,
  describeCarried,
  largestFirst,
  type Measure,
  partsOf,
  sizeOf,
  trailOf,
} from './context-parts';

export function ContextView() {
  useShow({ view: 'context' });
  const composition = useReceived('context')?.composition;
  const [measure, setMeasure] = useSaved<Measure>('measure', 'tokens');
  const [keys, setKeys] = useKeptForConversation<string[]>('trail', []);
  const crumbs = useRef<HTMLElement>(null);
  if (!composition) return <Awaiting />;
  if (!composition.tokens) return <NoRequests />;

  const categories = partsOf(composition);
  const trail = trailOf(categories, keys);
  const here = trail.map(({ key }) => key);
  const parts = largestFirst(trail.at(-1)?.parts ?? categories, measure);
  const whole = trail.at(-1) ?? composition;
  function enter(path: string[]) {
    setKeys(path);
    // The button that had the focus is about to go.
    crumbs.current?.focus({ preventScroll: true });
  }
  const tileOf = (part: ContextPart, above: string[]): Tile => {
    const { key, name, line } = part;
    const openLine = line ? () => send({ type: 'openLine', line }) : undefined;
    const inside = part.parts?.map((child) => tileOf(child, [...above, key]));
    return {
      name,
      colour: part.category,
      value: sizeOf(part, measure),
      figure: measure === 'tokens' ? formatTokens(part.tokens) : describeCarried(part),
      // A lone item would only repeat its parent.
      children: inside?.length === 1 && inside[0]?.name === name ? inside[0].children : inside,
      onChoose: part.parts ? () => enter([...above, key]) : openLine,
    };
  };
  const nameCell = ({ key, name, category, parts: inside, path }: ContextPart) => {
    if (!inside) return path ? <FileLink path={path} /> : <Clipped text={name} />;
    return (
      <button type="button" class="link clip" onClick={() => enter([...here, key])}>
        <SeriesName colour={category} name={name} />
      </button>
    );
  };
  const columns: Column<ContextPart>[] = [
    { heading: t('Part'), cell: nameCell, kind: 'wide' },
    ...WEIGHT_COLUMNS,
    { heading: t('Share'), cell: (part) => percent(sizeOf(part, measure) / (sizeOf(whole, measure) || 1)) },
    ...(trail.length === 2 ? [{ heading: t('Line'), cell: ({ line }: ContextPart) => <LineLink line={line} /> }] : []),
  ];
  const names = { tokens: t('Tokens'), carried: t('Carrying cost') };
  return (
    <>
      <Card
        title={t('What is in the context')}
        aside={<ToggleGroup label={t('Size by')} names={names} value={measure} onChange={setMeasure} />}
        note={t('Carrying cost is what an item has cost over all the requests that sent it. The split is estimated.')}
      >
        <nav ref={crumbs} class="row crumbs" tabIndex={-1} aria-label={t('Level')}>
          {[t('Everything'), ...trail.map(({ name }) => name)].map((name, depth) =>
            depth < trail.length ? (
              <Button key={depth} look="link" label={`${name} ›`} onClick={() => enter(here.slice(0, depth))} />
            ) : (
              <span key={depth}>
                {name} · {t('{0} tokens', formatCount(whole.tokens))} · {describeCarried(whole)}
              </span>
            ),
          )}
        </nav>
        <Treemap label={t('A map of the table below')} tiles={parts.map((part) => tileOf(part, here))} />
        <Table key={here.join()} label={t('Parts of the context')} columns={columns} rows={parts} limit={12} />
      </Card>
      <Heaviest composition={composition} measure={measure} />
      {composition.files.length > 0 && <Files composition={composition} measure={measure} />}
    </>
  );
}
