import type { Period } from '../../core/history/periods';
import type { TypedReading } from '../../core/plan/plan-use';
import type { BlockUsage } from '../../core/plan/usage';
import { describePlanUse, describeUsage } from '../../core/plan/usage-words';
import { send, t, useKept, useReceived, useShow } from '../host';
import { Button } from '../parts/button';
import { Card } from '../parts/card';
import { NumberField } from '../parts/number-field';
import { NoHistory, Scanning } from '../parts/placeholder';
import { clockOf, describeBlock, usd } from '../words';

const MINUTE = 60_000;

export const useBlock = () => useKept<number | undefined>('block', undefined);

/** The moment within a block at which the clock showed `14:05`. */
function momentIn({ start, end }: Period, clock: string): number | undefined {
  for (let time = start; time <= end; time += MINUTE) if (clockOf(time) === clock) return time + MINUTE - 1;
  return undefined;
}

function ReadingFields({ usage, typed }: { usage: BlockUsage; typed: TypedReading | undefined }) {
  const note = (change: Partial<TypedReading>) =>
    send({ type: 'notePercent', ...typed, block: usage.start, ...change });
  function onTime(input: HTMLInputElement) {
    const at = momentIn(usage, input.value);
    input.setCustomValidity(input.value && !at ? t('Enter a time within the block.') : '');
    if (input.reportValidity()) note({ at });
  }
  return (
    <>
      <NumberField
        label={t('5-hour limit you saw (%)')}
        value={typed?.percent}
        min={0}
        max={100}
        optional
        onChange={(percent) => note({ percent, at: undefined })}
      />
      {typed && (
        <label class="field">
          <span class="muted small">{t('Seen at')}</span>
          <input
            key={typed.percent}
            type="time"
            defaultValue={typed.at ? clockOf(typed.at) : ''}
            onChange={({ currentTarget }) => onTime(currentTarget)}
          />
        </label>
      )}
    </>
  );
}

export function ExplainView() {
  const [block, setBlock] = useBlock();
  const request = { view: 'explain', block } as const;
  useShow(request);
  const message = useReceived('explain');
  if (!message) return <Scanning request={request} />;
  const { blocks, usage, typed } = message;
  if (!usage) return <NoHistory />;

  const markdown = describeUsage(usage, t);
  const { plan } = usage;
  const isOdd = plan && (plan.unexplained.length > 0 || plan.verdict === 'higher' || plan.verdict === 'nothingHere');
  const copy = (
    <Button look="button primary" label={t('Copy Markdown')} onClick={() => send({ type: 'copy', text: markdown })} />
  );
  return (
    <>
      <Card title={t('Did this block take more of the plan than usual?')}>
        <div class="fields">
          <label class="field">
            <span class="muted small">{t('5-hour block')}</span>
            <select
              value={block ?? usage.start}
              onChange={({ currentTarget }) => setBlock(Number(currentTarget.value))}
            >
              {blocks.map((option) => (
                <option key={option.start} value={option.start}>
                  {describeBlock(option)} · {usd(option.usd)}
                </option>
              ))}
            </select>
          </label>
          <ReadingFields key={usage.start} usage={usage} typed={typed} />
        </div>
        <div class="stack" aria-live="polite">
          {plan ? (
            describePlanUse(plan, t).map((text) => (
              <p key={text} class={isOdd ? 'notice warning' : 'notice'}>
                {text}
              </p>
            ))
          ) : (
            <p class="muted">
              {t(
                'Enter the percentage that /usage showed, for this block and at least one other. The guard records it for you.',
              )}
            </p>
          )}
        </div>
      </Card>
      <Card
        title={t('Summary for a support request')}
        aside={copy}
        note={t('It holds no conversation text, paths or project names.')}
      >
        <div class="markdown stack">
          {markdown.split('\n\n').map((text, index) => (
            <pre key={index} {...(text.startsWith('|') && { class: 'unwrapped', tabIndex: 0 })}>
              {text}
            </pre>
          ))}
        </div>
      </Card>
    </>
  );
}
