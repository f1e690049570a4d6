import type { ComponentChildren } from 'preact';
import type { ViewRequest } from '../../core/dashboard/page-messages';
import { receive, send, t, useReceived } from '../host';
import { Button } from './button';

export function Empty({ title, text, children }: { title: string; text: string; children?: ComponentChildren }) {
  return (
    <div class="placeholder">
      <h2>{title}</h2>
      <p class="muted">{text}</p>
      {children}
    </div>
  );
}

interface LoadingProps {
  text?: string;
  share?: number;
  children?: ComponentChildren;
}

export function Loading({ text = t('Reading the conversation…'), share, children }: LoadingProps) {
  return (
    <div class="placeholder loading" role="status">
      <progress aria-label={text} value={share} />
      <p class="muted">{text}</p>
      {children}
    </div>
  );
}

/** Stands in for a conversation's figures until they come, or says why none will. */
export function Awaiting() {
  const absence = useReceived('now')?.absence;
  if (!absence) return <Loading />;
  return (
    <Empty title={t('No conversation to show')} text={absence}>
      <Button label={t('Browse past conversations')} onClick={() => receive({ type: 'navigate', view: 'history' })} />
    </Empty>
  );
}

export function NoRequests() {
  return <Empty title={t('No requests yet')} text={t('This fills in when Claude answers the first prompt.')} />;
}

export function NoHistory() {
  return <Empty title={t('No history yet')} text={t('No Claude Code request was found on this machine.')} />;
}

/** Stands in for the history until every transcript has been counted. */
export function Scanning({ request }: { request: ViewRequest }) {
  const scan = useReceived('scan');
  if (scan?.state === 'cancelled') {
    return (
      <Empty title={t('Cancelled')} text={t('The history has not been read to the end.')}>
        <Button label={t('Read it again')} onClick={() => send({ type: 'show', request })} />
      </Empty>
    );
  }
  return (
    <Loading text={t('Reading the history…')} share={scan?.state === 'running' ? scan.share : undefined}>
      <Button label={t('Cancel')} onClick={() => send({ type: 'cancelScan' })} />
    </Loading>
  );
}
