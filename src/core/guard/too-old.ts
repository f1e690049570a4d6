import { oneLine, type Translate } from '../text';
import { MIN_CLIENT } from '../version';

export const describeTooOld = (version: string, t: Translate): string =>
  t('The guard needs Claude Code {0} or later, and this is {1}. Update Claude Code.', MIN_CLIENT, oneLine(version, 40));
