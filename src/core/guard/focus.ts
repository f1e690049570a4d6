import { GUARD_FILES } from './files';

const SUFFIX = '.focus';

/** An editor window keeps this file for as long as it has the focus. */
export const focusMark = (window: number): string => `${GUARD_FILES.conversations}/${window}${SUFFIX}`;

export const isFocusMark = ({ name }: { name: string }): boolean => name.endsWith(SUFFIX);
