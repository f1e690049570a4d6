import { oneLine, type Translate } from '../text';

/** The oldest Claude Code that the guard is known to work in. 2.1.300 lacks events that it needs. */
export const MIN_CLIENT = '2.1.340';

export const describeTooOld = (version: string, t: Translate): string =>
  t('The guard needs Claude Code {0} or later, and this is {1}. Update Claude Code.', MIN_CLIENT, oneLine(version, 40));
