import { existsSync } from 'node:fs';
import { describeTooOld } from '../../core/guard/too-old';
import type { Translate } from '../../core/text';
import type { Installation } from './inspect';
import type { Removal } from './install';

export function describeForeign({ folder, linkedTo }: Installation, t: Translate): string {
  if (!linkedTo)
    return t('{0} was not made by Context Gauge, so it is left as it is. Move it away to install the guard.', folder);
  return existsSync(folder)
    ? t('{0} is a link to {1}, which is not the guard. Move the link away to install the guard.', folder, linkedTo)
    : t(
        '{0} is a link to {1}, which is missing. Restore that, or delete the link and install the guard.',
        folder,
        linkedTo,
      );
}

export const describeHooksOff = (t: Translate): string =>
  t("The guard does not run while disableAllHooks is set in Claude Code's settings.");

export const describeNewerDamaged = (t: Translate): string =>
  t(
    'The guard is damaged, and too new for this Context Gauge to repair. Update Context Gauge, or remove the guard and install it again.',
  );

/** When a guard that has just been installed will run. */
export function describeStart(
  { hooksOff, oldVersion }: { hooksOff?: boolean; oldVersion?: string },
  t: Translate,
): string {
  if (hooksOff) return describeHooksOff(t);
  return oldVersion ? describeTooOld(oldVersion, t) : t('It starts when you restart Claude Code, not at /clear.');
}

export const describeKept = (keptIn: string | null | undefined, t: Translate): string[] =>
  keptIn ? [t('Your held prompts, plan readings and settings are kept in {0}', keptIn)] : [];

export function describeRemoval(removal: Removal, t: Translate): string[] {
  const { presence, linkedTo, keptIn } = removal;
  if (presence === 'foreign') return [describeForeign(removal, t)];
  if (presence === 'absent') return [t('The guard is not installed.')];
  const removed = linkedTo
    ? t('The link to the guard is removed, and {0} is left as it is.', linkedTo)
    : t('The guard is removed.');
  return [removed, ...describeKept(keptIn, t)];
}
