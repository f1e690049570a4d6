import { PREVIEW_CHARACTERS, READ_MAX_BYTES, READ_PDF_PAGES } from '../context/client-limits';
import { describeUsd } from '../cost/price-list';
import { formatCount, formatPercent, formatTokens } from '../format';
import type { Translate } from '../text';
import { MAX_FILES, MAX_INPUT_BYTES, type Problem } from './content';
import type { Cut } from './count';
import { type BilledOffer, type ExactFailure, MAX_REQUEST_BYTES, type Sending } from './exact';
import { MAX_NOTEBOOK } from './notebook';
import type { Addition, Report } from './report';

export const formatEstimate = ({ tokens, exact }: Addition): string => (exact ? '' : '~') + formatCount(tokens);

export function describeProblem(problem: Problem, t: Translate): string {
  const reasons: Record<Problem, string> = {
    binary: t('binary, or UTF-16 text. Only UTF-8 text, PDF, PNG, JPEG, GIF and WebP are counted'),
    notUtf8: t('not UTF-8. If it is text, save it as UTF-8'),
    damagedImage: t('a damaged image, whose size cannot be read'),
    damagedPdf: t('a damaged or encrypted PDF, whose pages cannot be counted'),
    tooLarge: t('too large: the limit is {0} MB', MAX_INPUT_BYTES / 2 ** 20),
    tooManyFiles: t('too many files: the limit is {0}', formatCount(MAX_FILES)),
    tooManyValues: t(
      'too large a notebook: the limit is {0} values, in {1} lists and objects',
      formatCount(MAX_NOTEBOOK.values),
      formatCount(MAX_NOTEBOOK.containers),
    ),
    special: t('a pipe, socket or device, not a regular file'),
    link: t('a symbolic link, which is not followed inside a folder'),
    missing: t('no such file or folder'),
    forbidden: t('no permission to read it'),
    unreadable: t('could not be read'),
  };
  return reasons[problem];
}

export function describeCut(cut: Cut, t: Translate): string {
  switch (cut.kind) {
    case 'readRefuses':
      return t('Read refuses a whole file over {0} KB, so Claude would read it in parts.', READ_MAX_BYTES / 1024);
    case 'readCuts':
      return t(
        'Read would cut it to about the first {0} (cap: {1} tokens).',
        formatPercent(cut.share),
        formatTokens(cut.capTokens),
      );
    case 'readMayCut':
      return t('Read may not return all of it (cap: {0} tokens).', formatTokens(cut.capTokens));
    case 'readInRanges':
      return t('Read takes a PDF this long in ranges of up to {0} pages.', READ_PDF_PAGES.range);
    case 'readDropsOutputs':
      return t('Read leaves out the large cell outputs, and so does this count.');
    case 'preview':
      return t('As Bash output it would become a {0}-character preview.', formatCount(PREVIEW_CHARACTERS));
  }
}

export function describeOverflow({ limit, tokens }: NonNullable<Report['overflow']>, t: Translate): string {
  return limit === 'window'
    ? t('Added whole, it may not fit in the {0} context window.', formatTokens(tokens))
    : t('Added whole, it may set off auto-compaction, at {0}.', formatTokens(tokens));
}

export function describeSending({ path, inputs, bytes, baseUrl }: Sending, t: Translate): string {
  const kilobytes = formatCount(Math.ceil(bytes / 1024));
  return inputs === 1
    ? t('The whole content of "{0}" ({1} KB) and your API key are sent to {2}.', path, kilobytes, baseUrl)
    : t(
        'The whole content of {0} files ({1} KB) and your API key are sent to {2}.',
        formatCount(inputs),
        kilobytes,
        baseUrl,
      );
}

export const describeBilledOffer = ({ modelName, usd }: BilledOffer, t: Translate): string =>
  t(
    'A one-token request to {0} for each input gives the count too, and is billed: about {1}.',
    modelName,
    describeUsd(usd, t),
  );

export function describeFailure(failure: ExactFailure, t: Translate): string {
  if (failure.kind === 'refused') return t('The API answered {0}: {1}', failure.status, failure.message);
  const reasons: Record<typeof failure.kind, string> = {
    noKey: t('It needs an API key in ANTHROPIC_API_KEY; a subscription login will not do.'),
    badKey: t('An API key has only ASCII letters, digits and punctuation.'),
    badAddress: t('The address must be https (or http on this machine), with no login or query in it.'),
    declined: t('Nothing was sent.'),
    noEndpoint: t('This address has no count_tokens endpoint.'),
    keyRejected: t('The API key was not accepted.'),
    redirected: t('The address redirects elsewhere, and the key is not sent on.'),
    unreachable: t('The address could not be reached.'),
    timedOut: t('The API did not answer in time.'),
    badAnswer: t('The answer held no token count.'),
    changed: t('A file could not be read a second time.'),
    tooLarge: t('The API takes no request over {0} MB.', MAX_REQUEST_BYTES / 1e6),
  };
  return reasons[failure.kind];
}

/** Says what became of an exact count that did not cover every input. */
export function describeInexact(failure: ExactFailure, { total }: Report, t: Translate): string {
  const reason = describeFailure(failure, t);
  return total.inputs > 1
    ? t('Figures marked ~ are still estimates. {0}', reason)
    : t('No exact count, so the estimate stands. {0}', reason);
}
