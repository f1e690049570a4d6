import { hasRisen } from '../../core/advice/commands';
import { withPrices } from '../../core/advice/priced-situation';
import { type CompactionOutcome, hasExpired, requestSchema } from '../../core/guard/compaction';
import { conversationFile, validated } from '../../core/guard/files';
import { oneLine, stripEscapes } from '../../core/text';
import type { Host } from './host';
import type { GuardSession } from './session';
import { pathOf, readJson, readPreferences, writeJson } from './store';

const failed = (reason: unknown): CompactionOutcome => ({
  kind: 'failed',
  reason: oneLine(stripEscapes(String(reason ?? '')), 300),
});

/** The client knows no size from a compaction until the next response, which is how success shows. */
export async function compact(host: Host, session: GuardSession, agreedUsd: number | null): Promise<CompactionOutcome> {
  try {
    const situation = session.situation(await session.poll(host, await readPreferences(host)));
    const usd = situation ? withPrices(situation).price({ kind: 'compact' }).usd : null;
    if (hasRisen(agreedUsd, usd)) return { kind: 'dearer', usd };
    const tokensBefore = (await host.usage()).context.tokens;
    // `$.session.compact` is refused in the panel. The command works in both places.
    const { text } = await host.run('compact');
    const { tokens } = (await host.usage()).context;
    const shrank = tokensBefore !== undefined && (tokens ?? 0) < tokensBefore;
    return shrank ? { kind: 'compacted', tokensBefore } : failed(text);
  } catch (error) {
    return failed(error);
  }
}

/** Serves a click on Compact in the editor, once the client is between turns. */
export async function serveRequest(host: Host, session: GuardSession): Promise<void> {
  const name = conversationFile(session.id, 'request');
  if (!(await host.exists(pathOf(host, name)))) return;
  const request = validated(requestSchema, await readJson(host, name));
  if (!request) return;
  const expired = hasExpired(request, Date.now());
  if (!expired && (await host.info()).state?.status !== 'idle') return;
  // This fails when the editor or another process took the request first.
  await host.remove(pathOf(host, name));
  const outcome = expired ? { kind: 'expired' } : await compact(host, session, request.agreedUsd ?? null);
  await writeJson(host, conversationFile(session.id, 'result'), { id: request.id, outcome });
}
