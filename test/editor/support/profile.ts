import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { type Env, type Scratch, writeWithFolders } from '../../support/scratch';
import { installExtension, type Profile, packageExtension } from './server';

export type Settings = Record<string, unknown>;

export interface ProfileOptions {
  /** User settings. To change settings while the editor runs, use `setSettings`. */
  settings?: Settings;
  env?: Env;
  theme?: keyof typeof THEMES;
}

export const THEMES = {
  dark: 'Default Dark Modern',
  light: 'Default Light Modern',
  highContrast: 'Default High Contrast',
  highContrastLight: 'Default High Contrast Light',
};

/** A window with nothing in it but the editor: no welcome page, chat or tips. */
export const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'chat.commandCenter.enabled': false,
  'extensions.ignoreRecommendations': true,
  'extensions.autoCheckUpdates': false,
  'telemetry.telemetryLevel': 'off',
};

const TEST_SETTINGS = {
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'workbench.reduceMotion': 'on',
  'workbench.hover.delay': 100,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.commandPalette.experimental.enableNaturalLanguageSearch': false,
  'workbench.commandPalette.history': 0,
  // The terminal's text is then in the page, and only what the shell really echoed.
  'terminal.integrated.gpuAcceleration': 'off',
  'terminal.integrated.localEchoEnabled': 'off',
  'terminal.integrated.initialHint': false,
  'terminal.integrated.suggest.enabled': false,
  'terminal.integrated.stickyScroll.enabled': false,
  'terminal.integrated.enablePersistentSessions': false,
};

/** A profile in the scratch folder with the packaged extension installed. Preparing it again keeps its state. */
export function prepareProfile(scratch: Scratch, options: ProfileOptions): Profile {
  const folder = scratch.folder('editor');
  // Without VSCODE_CLI the editor starts a login shell, and takes the machine's environment from it.
  const profile = { folder, env: { ...scratch.env, SHELL: '/bin/bash', VSCODE_CLI: '1', ...options.env } };
  const theme = { 'workbench.colorTheme': THEMES[options.theme ?? 'dark'] };
  writeUserSettings(folder, { ...QUIET_SETTINGS, ...TEST_SETTINGS, ...theme, ...options.settings });
  for (const file of ['.bashrc', '.bash_profile']) {
    writeWithFolders(join(scratch.home, file), `PS1='$ '\nPATH='${scratch.folder('bin')}':$PATH\n`);
  }

  const installed = process.env.CONTEXT_GAUGE_PROFILE;
  if (installed) cpSync(join(installed, 'extensions'), join(folder, 'extensions'), { recursive: true });
  else installExtension(profile, process.env.CONTEXT_GAUGE_VSIX || packageExtension(folder));
  return profile;
}

export function writeUserSettings(profileFolder: string, settings: Settings) {
  writeWithFolders(join(profileFolder, 'data/User/settings.json'), JSON.stringify(settings, null, 2));
}
