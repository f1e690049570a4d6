import { GUARD_FILES } from './files';

const SUFFIX = '.focus';

/** An editor window keeps this file for as long as it has the focus. */
export const focusFile = (window: number): string => `${GUARD_FILES.conversations}/${window}${SUFFIX}`;

export const isFocusFile = ({ name }: { name: string }): boolean => name.endsWith(SUFFIX);
