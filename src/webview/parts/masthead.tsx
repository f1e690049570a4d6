import { send, t, useReceived } from '../host';
import { pathEnd } from '../words';
import { Button } from './button';

export function Masthead() {
  const message = useReceived('now');
  const now = message?.now;
  const title = now ? (now.title ?? t('Untitled conversation')) : t('Context Gauge');
  const facts = [message?.past && t('Past conversation'), now?.folder && pathEnd(now.folder), now?.status.modelName];
  return (
    <header class="masthead">
      <div>
        <h1 class="clip" title={title}>
          {title}
        </h1>
        <p class="muted clip">{facts.filter(Boolean).join(' · ') || '\u00a0'}</p>
      </div>
      {message?.past && (
        <Button label={t('Back to the current conversation')} onClick={() => send({ type: 'followLive' })} />
      )}
    </header>
  );
}
