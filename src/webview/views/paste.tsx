import { useEffect, useState } from 'preact/hooks';
import type { PasteQuote } from '../../core/dashboard/host-messages';
import type { Paste } from '../../core/dashboard/page-messages';
import { MAX_PASTE_CHARACTERS, MAX_PASTE_IMAGES } from '../../core/dashboard/views';
import { formatCount, formatSignedUsd, formatTokens } from '../../core/format';
import { send, t, useKept } from '../host';
import { Button } from '../parts/button';
import { Card, Stats } from '../parts/card';
import { usd } from '../words';

/** A text area takes seconds to lay out a long text, so that is held beside it. */
const LONGEST_SHOWN = 20_000;
const TYPING_PAUSE_MS = 120;
const EMPTY = { typed: '', held: '', images: [] as Paste['images'] };

async function measure(file: File): Promise<Paste['images'][number]> {
  const bitmap = await createImageBitmap(file);
  const { width, height } = bitmap;
  bitmap.close();
  return { width, height, bytes: file.size };
}

function Price({ quote }: { quote: PasteQuote }) {
  const signed = (amount: number | null) => (amount === null ? usd(null) : formatSignedUsd(amount));
  const stats = [
    {
      label: t('Adds'),
      value: t('~{0} tokens', formatTokens(quote.addedTokens)),
      detail: t('Context becomes ~{0}', formatTokens(quote.tokens)),
    },
    { label: t('To send'), value: signed(quote.extraUsd), detail: t('The request costs {0}', usd(quote.usd)) },
    { label: t('Each later request'), value: signed(quote.perRequestUsd) },
  ];
  const warnings = [
    quote.overflows === 'window' && t("It may not fit in the model's window."),
    quote.overflows === 'compactAt' && t('It may set off auto-compaction.'),
    quote.rewriteTokens > 0 && t('Sending it rewrites {0} cached tokens.', formatTokens(quote.rewriteTokens)),
  ].filter(Boolean);
  return (
    <>
      <Stats stats={stats} />
      {warnings.length > 0 && <p class="notice warning">{warnings.join(' ')}</p>}
    </>
  );
}

export function PasteBox({ quote }: { quote: PasteQuote | undefined }) {
  const [draft, setDraft] = useKept('paste', EMPTY);
  const [problem, setProblem] = useState('');
  const { typed, held, images } = draft;
  useEffect(() => {
    const ask = () => send({ type: 'pricePaste', paste: { text: held + typed, images } });
    const timer = setTimeout(ask, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  function change(part: Partial<typeof draft>) {
    const next = { ...draft, ...part };
    const fits = next.typed.length + next.held.length <= MAX_PASTE_CHARACTERS && next.images.length <= MAX_PASTE_IMAGES;
    const limits = [formatCount(MAX_PASTE_CHARACTERS), MAX_PASTE_IMAGES];
    setProblem(fits ? '' : t('That was not added: this box takes up to {0} characters and {1} images.', ...limits));
    if (fits) setDraft(next);
  }

  function onPaste(event: ClipboardEvent) {
    const text = event.clipboardData?.getData('text/plain') ?? '';
    // Office programs copy a picture of the text along with it.
    const files = text ? [] : [...(event.clipboardData?.files ?? [])];
    if (!files.length && text.length <= LONGEST_SHOWN) return;
    event.preventDefault();
    Promise.all(files.map(measure)).then(
      (sizes) => change({ held: held + text, images: [...images, ...sizes] }),
      () => setProblem(t('That file is not an image that can be read.')),
    );
  }

  const attached = [
    ...(held ? [t('Pasted text, {0} characters', formatCount(held.length))] : []),
    ...images.map(({ width, height }) => t('Image, {0} × {1}', width, height)),
  ];
  const isFilled = Boolean(typed) || attached.length > 0;
  const clear = <Button look="link" label={t('Empty the box')} onClick={() => change(EMPTY)} />;
  return (
    <Card title={t('Price a paste')} aside={isFilled && clear}>
      <textarea
        rows={2}
        aria-label={t('Price a paste')}
        placeholder={t('Paste text or an image to see what it would cost. Nothing is sent to Claude.')}
        spellcheck={false}
        value={typed}
        onInput={({ currentTarget }) => change({ typed: currentTarget.value })}
        onPaste={onPaste}
      />
      {attached.length > 0 && <p class="muted small">{attached.join(' · ')}</p>}
      <div class="stack paste-price" aria-live="polite">
        {problem && <p class="notice warning">{problem}</p>}
        {isFilled && quote && <Price quote={quote} />}
      </div>
    </Card>
  );
}
