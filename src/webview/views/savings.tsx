import { DEFAULT_POLICIES } from '../../core/analysis/policy-settings';
import type { Finding, Policy, WhatIf } from '../../core/analysis/types';
import { describeFinding, describePolicy, describeSettings } from '../../core/analysis/words';
import { formatCount, formatTokens } from '../../core/format';
import { t, useReceived, useSaved, useShow } from '../host';
import { Bar, Card, type Stat, Stats } from '../parts/card';
import { FileLink, LineLink } from '../parts/links';
import { NumberField } from '../parts/number-field';
import { Awaiting } from '../parts/placeholder';
import { ToggleGroup } from '../parts/toggle-group';
import { pathEnd, percent, usd } from '../words';

type Policies = { [Kind in Policy['kind']]: Extract<Policy, { kind: Kind }> };

const MOST = 10_000_000;

const withShortPath = (finding: Finding): Finding =>
  'path' in finding && finding.path ? { ...finding, path: pathEnd(finding.path, 2) } : finding;

function Findings({ findings }: { findings: Finding[] }) {
  if (!findings.length) return <p class="muted">{t('Nothing to save was found in this conversation.')}</p>;
  const most = findings[0]?.usd ?? 0;
  return (
    <ol class="findings">
      {findings.map((finding, rank) => {
        const { title, remedy } = describeFinding(withShortPath(finding), t);
        return (
          <li key={rank}>
            <div class="amount">
              {usd(finding.usd)}
              {finding.usd !== null && <Bar share={finding.usd / most} />}
            </div>
            <div>
              <h3>{title}</h3>
              <p class="muted">{remedy}</p>
              <div class="row links small">
                {finding.line && <LineLink line={finding.line} text={t('Open in the transcript')} />}
                {'path' in finding && finding.path && <FileLink path={finding.path} />}
              </div>
            </div>
          </li>
        );
      })}
    </ol>
  );
}

function PolicyFields({ policy, onChange }: { policy: Policy; onChange: (policy: Policy) => void }) {
  const field = (label: string, key: string, value: number | undefined, min: number, optional = false) => (
    <NumberField
      key={key}
      {...{ label, value, min, optional }}
      max={MOST}
      onChange={(next) => onChange({ ...policy, [key]: next })}
    />
  );
  if (policy.kind === 'compactAt') return field(t('Compact at (tokens)'), 'tokens', policy.tokens, 10_000);
  return policy.kind === 'clearResults' ? (
    <>
      {field(t('Above (tokens)'), 'aboveTokens', policy.aboveTokens, 0)}
      {field(t('Results to keep'), 'keep', policy.keep, 0)}
    </>
  ) : (
    <>
      {field(t('Each result (characters)'), 'resultCharacters', policy.resultCharacters, 1000, true)}
      {field(t('Each response (characters)'), 'responseCharacters', policy.responseCharacters, 1000, true)}
    </>
  );
}

function Replay({ whatIf }: { whatIf: Omit<WhatIf, 'tokens'> }) {
  const { policy, savedUsd, actualUsd, events, peakTokens, actualPeakTokens } = whatIf;
  const change = savedUsd === null ? null : Math.abs(savedUsd);
  const eventNames = {
    compactAt: t('Compactions'),
    clearResults: t('Results cleared'),
    capOutput: t('Results capped'),
  };
  const stats: Stat[] = [
    {
      label: (savedUsd ?? 0) < 0 ? t('Costs more') : t('Saves'),
      value: usd(change),
      detail: change && actualUsd ? t('{0} of the main conversation', percent(change / actualUsd)) : undefined,
    },
    { label: t('Cost'), value: usd(whatIf.usd), detail: t('It was {0}', usd(actualUsd)) },
    {
      label: t('Largest context'),
      value: formatTokens(peakTokens),
      detail: t('It was {0}', formatTokens(actualPeakTokens)),
    },
    { label: eventNames[policy.kind], value: formatCount(events) },
  ];
  return (
    <div class="stack" aria-live="polite">
      <Stats stats={stats} />
      <p class="notice">
        <strong>{describePolicy(policy, t) || t('No cap')}.</strong>{' '}
        {savedUsd === null || savedUsd > 0 ? describeSettings(whatIf, t) : t('It would have saved nothing here.')}
      </p>
    </div>
  );
}

export function SavingsView() {
  const [kind, setKind] = useSaved<Policy['kind']>('policy', 'compactAt');
  const [policies, setPolicies] = useSaved<Policies>('policies', DEFAULT_POLICIES);
  const policy = policies[kind];
  useShow({ view: 'savings', policy });
  const message = useReceived('savings');
  if (!message) return <Awaiting />;
  const names = {
    compactAt: t('Compact earlier'),
    clearResults: t('Clear old results'),
    capOutput: t('Cap tool output'),
  };
  return (
    <div class="columns uneven">
      <Card
        title={t('What would have saved the most')}
        note={message.findings.length > 1 ? t('Findings overlap, so their savings do not add up.') : undefined}
      >
        <Findings findings={message.findings} />
      </Card>
      <Card
        title={t('What if')}
        aside={<ToggleGroup label={t('What if')} names={names} value={kind} onChange={setKind} />}
        note={t('A simulation: the same prompts, replies and pauses, replayed under this rule.')}
      >
        <div class="fields">
          <PolicyFields policy={policy} onChange={(next) => setPolicies({ ...policies, [kind]: next })} />
        </div>
        <Replay whatIf={message.whatIf} />
      </Card>
    </div>
  );
}
