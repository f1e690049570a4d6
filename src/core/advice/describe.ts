import { describeMiss, describeMissRemedy } from '../cost/miss-words';
import { describeUsd } from '../cost/price-list';
import type { Quote } from '../cost/quote';
import { formatDuration, formatTokens, formatUsd } from '../format';
import type { Translate } from '../text';
import type { Advice, AdviceKind, AdviceOf, OfferId } from './types';

export function describeBreakEven({ breakEvenRequests: requests, perRequestUsd }: Quote, t: Translate): string {
  if (perRequestUsd === null) return '';
  if (requests === null) return t('It never pays back.');
  const saving = formatUsd(-perRequestUsd);
  return requests <= 1
    ? t('It saves {0} a request and pays back at once.', saving)
    : t('It saves {0} a request and pays back in {1} requests.', saving, requests);
}

const compactUsdOf = ({ offers }: Advice): number | null =>
  offers.flatMap((offer) => (offer.id === 'compact' || offer.id === 'compactFirst' ? [offer.usd] : []))[0] ?? null;

function describeCompactingFirst(advice: Advice, t: Translate): string {
  const usd = compactUsdOf(advice);
  return usd === null ? '' : t('Compacting first: {0}.', formatUsd(usd));
}

export function describeRewriteAfter(
  { change, to, quote }: Pick<AdviceOf<'switch'>, 'change' | 'to' | 'quote'>,
  t: Translate,
): string {
  const [tokens, usd] = [formatTokens(quote.rewriteTokens), describeUsd(quote.usd, t)];
  if (change === 'fast') return t('In fast mode, the next send rewrites {0} tokens: {1}.', tokens, usd);
  return change === 'model'
    ? t('On {0}, the next send rewrites {1} tokens: {2}.', to, tokens, usd)
    : t('At {0} effort, the next send rewrites {1} tokens: {2}.', to, tokens, usd);
}

function describeSwitch(advice: AdviceOf<'switch'>, t: Translate): string[] {
  const { change, to, quote, isCertain } = advice;
  if (isCertain)
    return [describeRewriteAfter(advice, t), describeBreakEven(quote, t), describeCompactingFirst(advice, t)];
  const [tokens, usd] = [formatTokens(quote.rewriteTokens), describeUsd(quote.usd, t)];
  return [
    change === 'model'
      ? t('If you switched this conversation to {0}, the next send rewrites {1} tokens: {2}.', to, tokens, usd)
      : t('If you set this conversation to {0} effort, the next send rewrites {1} tokens: {2}.', to, tokens, usd),
  ];
}

function describeRisk({ odds, rewriteTokens, rewriteUsd }: AdviceOf<'paste'>, t: Translate): string {
  const [tokens, usd] = [formatTokens(rewriteTokens), describeUsd(rewriteUsd, t)];
  if (odds === 'cold') return t('The cache is cold, so sending is certain to rewrite {0} tokens: {1}.', tokens, usd);
  return odds === 'eviction'
    ? t('Old images will be dropped, so sending is certain to rewrite {0} tokens: {1}.', tokens, usd)
    : t(
        'About {0} in {1} pastes lose the cache, which would rewrite {2} tokens: {3}.',
        odds.lost,
        odds.of,
        tokens,
        usd,
      );
}

function describePaste(advice: AdviceOf<'paste'>, t: Translate): string[] {
  const { images, textTokens, rewriteTokens } = advice;
  const [added, usd, carry] = [
    formatTokens(advice.addedTokens),
    describeUsd(advice.addUsd, t),
    describeUsd(advice.carryUsd, t),
  ];
  const lead = textTokens
    ? t('The paste adds up to {0} tokens: {1} to send, and {2} on each later request.', added, usd, carry)
    : images === 1
      ? t('The pasted image adds {0} tokens: {1}.', added, usd)
      : t('The {0} pasted images add {1} tokens: {2}.', images, added, usd);
  if (rewriteTokens) return [lead, describeRisk(advice, t), describeCompactingFirst(advice, t)];
  return [lead, textTokens ? t('Put it in a file instead, and Claude reads only what it needs.') : ''];
}

/** For the status bar, beside the gauge: what the gauge's own figures leave out. */
export function describeBriefly(advice: Advice, t: Translate): string | undefined {
  if (advice.kind === 'switch' && !advice.isCertain && advice.warning)
    return t('{0} if switched', describeUsd(advice.quote.usd, t));
  if (advice.kind !== 'paste') return undefined;
  const added = [formatTokens(advice.addedTokens), ...(advice.addUsd === null ? [] : [formatUsd(advice.addUsd)])].join(
    ' ',
  );
  return advice.textTokens ? t('paste +{0}', added) : t('image +{0}', added);
}

function describeRoom(advice: AdviceOf<'nearLimit'>, t: Translate): string[] {
  const { roomTokens, roomRequests, autoCompacts } = advice;
  const tokens = formatTokens(roomTokens);
  const room = autoCompacts
    ? t('{0} tokens are left before auto-compaction.', tokens)
    : t('{0} tokens are left before the context is full.', tokens);
  const requests =
    roomRequests <= 1 ? t('That is one request at most.') : t('That is about {0} requests.', roomRequests);
  return [room, requests, t('Compact at a break in the work: {0}.', describeUsd(compactUsdOf(advice), t))];
}

function sentencesOf(advice: Advice, t: Translate): string[] {
  const tokens = formatTokens(advice.tokens);
  const usd = (amount: number | null) => describeUsd(amount, t);
  switch (advice.kind) {
    case 'switch':
      return describeSwitch(advice, t);
    case 'paste':
      return describePaste(advice, t);
    case 'cold':
      return [
        t('The cache is cold: the next send costs {0} for {1} tokens.', usd(advice.sendUsd), tokens),
        t('Compacting first: {0}.', usd(advice.compactUsd)),
        t('A fresh start: {0}.', usd(advice.clearUsd)),
      ];
    case 'expiring':
      return [
        t('The cache of {0} tokens expires in {1}.', tokens, formatDuration(advice.inMs)),
        t('Compacting now costs {0}, and resuming cold {1}.', usd(advice.compactUsd), usd(advice.coldUsd)),
        advice.clientMayCompact ? t('Claude Code may compact by itself when idle, but has not yet.') : '',
      ];
    case 'nearLimit':
      return describeRoom(advice, t);
    case 'payback':
      return [
        t(
          'Compact this conversation from {0} tokens to about {1}: {2}.',
          tokens,
          formatTokens(advice.quote.tokens),
          usd(compactUsdOf(advice)),
        ),
        describeBreakEven(advice.quote, t),
      ];
    case 'miss':
      return [
        describeMiss(advice.miss, t),
        describeMissRemedy(advice.miss.cause, t) || t('The smaller the context, the less a miss costs.'),
      ];
    case 'subagents':
      return [
        advice.count === 1
          ? t('A large subagent has gone cold. Waking it rewrites {0} tokens: {1}.', tokens, usd(advice.wakeUsd))
          : t(
              '{0} large subagents have gone cold. Waking them rewrites {1} tokens: {2}.',
              advice.count,
              tokens,
              usd(advice.wakeUsd),
            ),
        t('A new subagent starts small.'),
      ];
  }
}

/** Plain text. It can hold a model's name from the transcript, so escape it for Markdown or HTML. */
export const describeAdvice = (advice: Advice, t: Translate): string =>
  sentencesOf(advice, t).filter(Boolean).join(' ');

export function describeOffer(id: OfferId, t: Translate): string {
  const names: Record<OfferId, string> = {
    compact: t('Compact'),
    compactFirst: t('Compact First'),
    clear: t('Clear'),
    switchBack: t('Switch Back'),
    details: t('Details'),
  };
  return names[id];
}

export function describeAdviceKind(kind: AdviceKind, t: Translate): string {
  const names: Record<AdviceKind, string> = {
    switch: t('Model or effort switch'),
    paste: t('Pasted text or image'),
    cold: t('Cold conversation'),
    expiring: t('Cache about to expire'),
    nearLimit: t('Context nearly full'),
    payback: t('Compacting pays back'),
    miss: t('Costly cache miss'),
    subagents: t('Cold subagents'),
  };
  return names[kind];
}
