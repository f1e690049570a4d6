import { ModelTable } from '../core/pricing/models';
import { translator } from '../core/text';
import { configFolderOf } from '../sessions/config-folder';
import { readModelOverrides } from './model-overrides';

/** A subcommand's module. Whatever it throws is printed as one line, with exit code 2. */
export interface Command {
  run(args: string[]): void | Promise<void>;
}

export const t = translator();

export const configFolder = (): string => configFolderOf();

export function loadModels(): ModelTable {
  const path = process.env.CONTEXT_GAUGE_SETTINGS;
  return new ModelTable(path ? readModelOverrides(path) : {});
}

export const print = (text: string): void => void process.stdout.write(`${text}\n`);
