import { formatCount } from '../../core/format';
import { send, t } from '../host';
import { pathEnd, wholePath } from '../words';

export function LineLink({ line, agentId, text }: { line: number | undefined; agentId?: string; text?: string }) {
  if (!line) return null;
  return (
    <button
      type="button"
      class="link"
      title={t('Open line {0} of the transcript', formatCount(line))}
      onClick={() => send({ type: 'openLine', line, agentId })}
    >
      {text ?? formatCount(line)}
    </button>
  );
}

export function FileLink({ path }: { path: string }) {
  return (
    <button type="button" class="link clip" title={wholePath(path)} onClick={() => send({ type: 'openFile', path })}>
      {pathEnd(path, 3)}
    </button>
  );
}

/** Text that is cut to its column, and whole in a tooltip. */
export const Clipped = ({ text, title = text }: { text: string; title?: string }) => (
  <span class="clip" title={title}>
    {text}
  </span>
);
