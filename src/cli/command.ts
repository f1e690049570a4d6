import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ModelTable } from '../core/cost/models';
import { translator } from '../core/text';

/** A subcommand's module. Whatever it throws is printed as one line, with exit code 2. */
export interface Command {
  run(args: string[]): void | Promise<void>;
}

export const t = translator();

export const configFolder = (): string => resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));

export const loadModels = (): ModelTable => new ModelTable();

export const print = (text: string): void => void process.stdout.write(`${text}\n`);

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2));
