import { GUARD_FILES, setAsideName } from '../../core/guard/files';
import { parsePlan, recordReadings } from '../../core/guard/plan';
import { asTime } from '../../core/transcript/json';
import type { Host } from './host';
import { pathOf, writeFile, writeJson } from './store';

/** Two clients can write at once. The reading that is lost then comes again with the next response. */
export async function recordPlan(host: Host): Promise<void> {
  const limits = (await host.usage()).rateLimits;
  if (!limits.length) return;
  const path = pathOf(host, GUARD_FILES.plan);
  // A file that is there and cannot be read throws, and so stays as it is.
  const text = (await host.exists(path)) ? await host.read(path) : '';
  const { state, readings: known } = parsePlan(text);
  if (state === 'newer') return;
  if (state === 'damaged' && text)
    await writeFile(host, setAsideName(GUARD_FILES.plan, (await host.stat(path)).mtimeMs), text);
  const at = Date.now();
  const fresh = limits.map(({ kind, percentUsed, resetsAt }) => ({
    at,
    kind,
    percentUsed,
    resetsAt: asTime(resetsAt),
  }));
  const readings = recordReadings(known, fresh, at);
  if (readings !== known || state === 'damaged') await writeJson(host, GUARD_FILES.plan, { readings });
}
