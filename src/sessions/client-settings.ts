import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { DEFAULT_CLIENT_LIMITS } from '../core/context/client-limits';
import { familyOf } from '../core/cost/aliases';
import type { ClientSettings } from '../core/cost/limits';
import { scaled } from '../core/format';
import { CURRENT_MODELS } from '../core/pricing/models';
import { asAmount, asCount, asObject, asText, type JsonObject } from '../core/transcript/json';
import { readJsonFile } from './disk';
import type { ClientOptions } from './processes';

export const CLIENT_SETTINGS_FILE = 'settings.json';

/** 400000, "400000", "400k" or "1m". */
function tokensIn(value: unknown): number | undefined {
  const [, digits, unit] = /^(\d+(?:\.\d+)?)([km])?$/.exec(String(value).trim().toLowerCase()) ?? [];
  return asCount(scaled(digits, unit)) || undefined;
}

const isOn = (value: unknown): boolean => /^(1|true|yes|on)$/i.test(String(value));

/** The few of Claude Code's own settings that bear on the model, compaction and tool output. Nothing else in those files is kept. */
export function readClientSettings(
  configFolder: string,
  session: { cwd?: string; options?: ClientOptions },
): ClientSettings {
  const { cwd, options = {} } = session;
  const projectFiles = cwd
    ? [CLIENT_SETTINGS_FILE, 'settings.local.json'].map((name) => join(cwd, '.claude', name))
    : [];
  const layers = [join(configFolder, CLIENT_SETTINGS_FILE), ...projectFiles].map((path) => readJsonFile(path, parse));
  const merged = (pick: (layer: JsonObject) => unknown): JsonObject =>
    Object.assign({}, ...layers.map(pick).map(asObject));
  const settings = merged((layer) => layer);
  const environment = merged((layer) => layer.env);
  const variable = (name: string) => environment[name] ?? process.env[name];
  const modelWindows = Object.entries(merged((layer) => layer.modelSettings)).flatMap(([id, own]) => {
    const window = tokensIn(asObject(own).autoCompactWindow);
    return window ? [[id, window] as const] : [];
  });
  const bashCharacters = asCount(settings.bashOutputMaxChars);
  return {
    environmentWindow: tokensIn(variable('CLAUDE_CODE_AUTO_COMPACT_WINDOW')),
    flagWindow: tokensIn(options.autocompact),
    modelWindows: Object.fromEntries(modelWindows),
    settingsWindow: tokensIn(settings.autoCompactWindow),
    autoCompactOff:
      settings.autoCompactEnabled === false ||
      isOn(variable('DISABLE_AUTO_COMPACT')) ||
      isOn(variable('DISABLE_COMPACT')),
    compactPercent: asAmount(Number(variable('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE'))) || undefined,
    longWindowOff: isOn(variable('CLAUDE_CODE_DISABLE_1M_CONTEXT')),
    idleCompaction: typeof settings.idleCompaction === 'boolean' ? settings.idleCompaction : undefined,
    hooksOff: settings.disableAllHooks === true,
    questionsOff: (options['permission-mode'] ?? asObject(settings.permissions).defaultMode) === 'dontAsk',
    model: asText(settings.model),
    forced: { model: options.model ?? asText(variable('ANTHROPIC_MODEL')), effort: options.effort },
    aliases: Object.fromEntries(
      CURRENT_MODELS.map(familyOf).map((name) => [
        name,
        asText(variable(`ANTHROPIC_DEFAULT_${name.toUpperCase()}_MODEL`)),
      ]),
    ),
    outputLimits: {
      ...DEFAULT_CLIENT_LIMITS,
      toolCharacters: bashCharacters ? { Bash: bashCharacters } : {},
      mcpTokens: tokensIn(variable('MAX_MCP_OUTPUT_TOKENS')) ?? DEFAULT_CLIENT_LIMITS.mcpTokens,
      readTokens: tokensIn(variable('CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS')) ?? DEFAULT_CLIENT_LIMITS.readTokens,
    },
  };
}
