import { readFileSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { safeParse } from 'valibot';
import { describeIssue, type ModelOverrides, modelOverridesSchema } from '../core/pricing/model-schema';
import { asObject } from '../core/transcript/json';

const SETTING = 'contextGauge.models';

/** The editor's own setting, from a VS Code `settings.json`, so that both give the same prices. */
export function readModelOverrides(path: string): ModelOverrides {
  const text = new TextDecoder().decode(readFileSync(path));
  const errors: ParseError[] = [];
  const settings = asObject(parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }));
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new Error(`${path}, line ${line}: not UTF-8 JSON (${printParseErrorCode(error.error)})`);
  }
  const result = safeParse(modelOverridesSchema, settings[SETTING] ?? {});
  if (!result.success) throw new Error(`${path}: ${SETTING} is invalid. ${describeIssue(result.issues)}`);
  return result.output;
}
