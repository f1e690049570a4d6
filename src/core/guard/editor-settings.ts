import { DEFAULT_SETTINGS, type GuardSettings } from './settings';

const KEYS = ['thresholdUsd', 'waitSeconds', 'models', 'language'] as const;

/** What one editor has to tell the guard. A setting that its user has not set is absent. */
export type EditorSettings = Partial<Pick<GuardSettings, (typeof KEYS)[number] | 'pastes'>>;

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export const hasCustomSettings = (settings: GuardSettings): boolean =>
  KEYS.some((key) => key !== 'language' && !isSame(settings[key], DEFAULT_SETTINGS[key]));

interface Editor {
  now: EditorSettings;
  /** Its settings when it last gave them to this guard. */
  before: EditorSettings;
  /** Its settings count as new, as when the user installs the guard from it. */
  insist?: boolean;
  /** Its translations. Those of an editor older than the guard would lack some of the guard's messages. */
  messages: GuardSettings['messages'];
  isGuardNewer?: boolean;
}

/** Several editors share one guard. The latest change wins, and an editor takes back only what it gave. */
export function withEditorSettings(
  saved: GuardSettings,
  { now, before, insist, messages, isGuardNewer }: Editor,
): GuardSettings {
  const isOwn = (key: keyof EditorSettings) => isSame(saved[key], before[key]);
  const settle = <Key extends (typeof KEYS)[number]>(key: Key): GuardSettings[Key] => {
    const chosen = now[key] as GuardSettings[Key] | undefined;
    if (chosen === undefined) return isOwn(key) ? DEFAULT_SETTINGS[key] : saved[key];
    return insist || !isSame(chosen, before[key]) || isSame(saved[key], DEFAULT_SETTINGS[key]) ? chosen : saved[key];
  };
  const language = settle('language');
  const keepsMessages = language === saved.language && (language !== now.language || isGuardNewer);
  const sent = now.pastes?.sent ?? 0;
  // The longer record of pastes says more.
  const takesPastes = sent > 0 && (sent > (saved.pastes?.sent ?? 0) || isOwn('pastes'));
  return {
    ...saved,
    ...Object.fromEntries(KEYS.map((key) => [key, settle(key)])),
    messages: keepsMessages ? saved.messages : messages,
    ...(takesPastes && { pastes: now.pastes }),
  };
}
