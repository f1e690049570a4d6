import type { ClientLimits } from '../context/client-limits';
import type { ThreadState } from '../context/state';
import { LONG_WINDOW, type ModelTable, STANDARD_WINDOW } from '../pricing/models';
import type { Translate } from '../text';
import { clientDoes } from '../version';

/** What Claude Code's environment and settings files, and the guard, say about compaction. */
export interface ClientSettings {
  /** From the running client, through the guard. */
  live?: { window?: number; compactWindow?: number; compactAt?: number };
  environmentWindow?: number;
  flagWindow?: number;
  /** By the model's id or family name, as the user wrote it. */
  modelWindows?: Record<string, number>;
  settingsWindow?: number;
  autoCompactOff?: boolean;
  /** `CLAUDE_AUTOCOMPACT_PCT_OVERRIDE`, which can only bring compaction forward. */
  compactPercent?: number;
  longWindowOff?: boolean;
  idleCompaction?: boolean;
  /** `disableAllHooks`, under which the client loads no plugin's code. */
  hooksOff?: boolean;
  /** The `model` setting, which is where `[1m]` is usually chosen. */
  model?: string;
  /** From the command line or the environment. Unlike the setting, they also apply to a resumed conversation. */
  forced?: { model?: string; effort?: string };
  /** `ANTHROPIC_DEFAULT_OPUS_MODEL` and the like, by family. */
  aliases?: Record<string, string | undefined>;
  /** The permission mode in which the client shows no question. */
  questionsOff?: boolean;
  outputLimits?: ClientLimits;
}

export type LimitSource =
  | 'live'
  | 'environment'
  | 'flag'
  | 'modelSettings'
  | 'settings'
  | 'contextCommand'
  | 'pastCompaction'
  | 'clientDefault'
  | 'modelWindow'
  | 'off'
  | 'unknown';

export interface Limits {
  /** The most that the model takes. */
  window: number | null;
  /** The window that the client compacts within, and that percentages are of, as in `/context`. */
  compactWindow: number | null;
  compactAt: number | null;
  source: LimitSource;
}

export const COMPACT_BUFFER = 33_000;
/** The part of the buffer that is kept for the summary. A percentage is of the rest of the window. */
const SUMMARY_RESERVE = 20_000;
export const SMALLEST_WINDOW = 100_000;
const INFERRED: LimitSource[] = ['contextCommand', 'pastCompaction', 'clientDefault'];
/** Where a client that `capsLongWindow` compacts a model that is 1M without `[1m]`. */
const CLIENT_DEFAULT_WINDOW = 400_000;

const compactPointOf = (window: number, percent = 100): number =>
  Math.max(0, Math.min(window - COMPACT_BUFFER, Math.floor(((window - SUMMARY_RESERVE) * percent) / 100)));

/** The auto-compact point, from the strongest evidence that the conversation's own sizes do not contradict. */
export function limitsOf(
  { setup, limits: seen, cachedTokens }: ThreadState,
  client: ClientSettings,
  models: ModelTable,
): Limits {
  const model = models.get(setup?.model ?? '');
  const names = (id: string) => models.get(id).key === model.key || models.get(id).key === model.key.split('-')[0];
  const provenLong =
    Math.max(seen.peak, seen.reportedWindow ?? 0) > STANDARD_WINDOW && model.window === STANDARD_WINDOW;
  const chosenLong = client.model && names(client.model) && models.get(client.model).window === LONG_WINDOW;
  const longest = provenLong || chosenLong ? LONG_WINDOW : model.window;
  const isCapped = client.longWindowOff && longest && seen.peak <= STANDARD_WINDOW;
  const window = client.live?.window ?? (isCapped ? STANDARD_WINDOW : longest);
  if (client.autoCompactOff)
    return { window: window ?? null, compactWindow: window ?? null, compactAt: null, source: 'off' };

  const isAlwaysLong = window === LONG_WINDOW && models.get(model.key).window === LONG_WINDOW;
  const hasDefault = isAlwaysLong && !client.compactPercent && clientDoes('capsLongWindow', setup?.version);
  const candidates: [LimitSource, number | undefined][] = [
    ['live', client.live?.compactWindow],
    ['environment', client.environmentWindow],
    ['flag', client.flagWindow],
    ['modelSettings', Object.entries(client.modelWindows ?? {}).find(([id]) => names(id))?.[1]],
    ['settings', client.settingsWindow],
    ['contextCommand', seen.reportedWindow],
    ['pastCompaction', seen.compactedAt && seen.compactedAt + COMPACT_BUFFER],
    ['clientDefault', hasDefault ? CLIENT_DEFAULT_WINDOW : undefined],
    ['modelWindow', window],
  ];
  // After a model switch, only the cached part shows how far the conversation has been let grow.
  const reached = Math.max(seen.peak, cachedTokens);
  const holds = (source: LimitSource, size = 0) => size > 0 && !(INFERRED.includes(source) && reached > size);
  const [source = 'unknown', size] = candidates.find((candidate) => holds(...candidate)) ?? [];
  if (!size) return { window: window ?? null, compactWindow: null, compactAt: null, source };

  const compactWindow = Math.min(Math.max(size, SMALLEST_WINDOW), window ?? size);
  const observed =
    source === 'live' ? client.live?.compactAt : source === 'pastCompaction' ? seen.compactedAt : undefined;
  const compactAt = Math.min(observed ?? compactPointOf(compactWindow, client.compactPercent), compactWindow);
  return { window: window ?? null, compactWindow, compactAt, source };
}

export function describeLimitSource(source: LimitSource, t: Translate): string {
  const names: Record<LimitSource, string> = {
    live: t('reported by the running client'),
    environment: 'CLAUDE_CODE_AUTO_COMPACT_WINDOW',
    flag: '--autocompact',
    modelSettings: t("Claude Code's modelSettings"),
    settings: t("Claude Code's autoCompactWindow setting"),
    contextCommand: t('from /context'),
    pastCompaction: t('from an earlier automatic compaction'),
    clientDefault: t("assumed from this Claude Code version's default"),
    modelWindow: t("assumed from the model's window"),
    off: t('auto-compaction is off'),
    unknown: t('the window is unknown'),
  };
  return names[source];
}
