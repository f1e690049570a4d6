import { FORMAT, GUARD_FILES, isNewerFormat, validated } from '../../core/guard/files';
import { planSchema, recordReadings } from '../../core/guard/plan';
import { asTime } from '../../core/transcript/json';
import type { Host } from './host';
import { readJson, writeFile } from './store';

/** Two clients can write at once. The reading that is lost then comes again with the next response. */
export async function recordPlan(host: Host): Promise<void> {
  const limits = (await host.usage()).rateLimits;
  if (!limits.length) return;
  const json = await readJson(host, GUARD_FILES.plan);
  if (isNewerFormat(json)) return;
  const at = Date.now();
  const known = validated(planSchema, json)?.readings ?? [];
  const fresh = limits.map(({ kind, percentUsed, resetsAt }) => ({
    at,
    kind,
    percentUsed,
    resetsAt: asTime(resetsAt),
  }));
  const readings = recordReadings(known, fresh, at);
  if (readings !== known) await writeFile(host, GUARD_FILES.plan, JSON.stringify({ format: FORMAT, readings }));
}
