import { oneLine } from '../core/text';

const MAX_LENGTH = 1000;
const WORD_JOINER = '\u2060';

/** For labels that draw `$(name)` as an icon: the status bar and quick picks. */
export const labelText = (text: string): string => oneLine(text, MAX_LENGTH).replaceAll('$(', `$${WORD_JOINER}(`);

/** Notifications turn `[label](command:…)` into a link, and have no escape for it. */
export const notificationText = (text: string): string =>
  oneLine(text, MAX_LENGTH).replaceAll('](', `]${WORD_JOINER}(`);

/** Escapes all punctuation, which also keeps bare addresses from becoming links. */
export const escapeMarkdown = (text: string): string => labelText(text).replace(/[!-/:-@[-`{-~]/g, '\\$&');
