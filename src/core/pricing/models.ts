import type { ModelFacts, ModelOverrides } from './model-schema';
import rows from './models.json';

export type Tokenizer = 'old' | 'new';

export interface Model extends ModelFacts {
  /** The same for every spelling of the model's id. */
  key: string;
  name: string;
  tokenizer: Tokenizer;
  /** The id is a Bedrock or Vertex one. */
  cloud: boolean;
  /** The id names a regional endpoint. */
  regional: boolean;
}

/** What the price list offers to switch to. */
export const CURRENT_MODELS = ['claude-fable-5-2', 'claude-opus-5-6', 'claude-sonnet-5-6', 'claude-haiku-5-5'];
export const STANDARD_WINDOW = 200_000;
export const LONG_WINDOW = 1_000_000;

const LONG_SUFFIX = /\[1m\]$/i;
const MAX_ID_LENGTH = 2048;

/** `opus-4-6` for the API's, Bedrock's and Vertex's spellings alike. A whole-id match: prefixes differ in price. */
export function modelKey(id: string): string {
  return id
    .slice(0, MAX_ID_LENGTH)
    .toLowerCase()
    .replace(LONG_SUFFIX, '')
    .replace(/^(?:.*[./])?claude-/, '')
    .replace(/(?:-v\d+)?(?:[-@]\d{8}|-latest)?(?:-v\d+(?::\d+)?)?$/, '')
    .replace(/^(\d-\d|\d)-([a-z]+)$/, '$2-$1')
    .replace(/^([a-z]+-\d+)[.-](\d)$/, (_, family, minor) => (minor === '0' ? family : `${family}-${minor}`));
}

function displayName(key: string): string {
  const [, initial, rest, version] = /^([a-z])([a-z]+)-(\d+(?:-\d)?)$/.exec(key) ?? [];
  return initial && version ? `${initial.toUpperCase()}${rest} ${version.replace('-', '.')}` : key;
}

export class ModelTable {
  private readonly facts = new Map<string, ModelFacts>();
  private readonly resolved = new Map<string, Model>();

  constructor(readonly overrides: ModelOverrides = {}) {
    for (const { ids, ...facts } of rows) for (const id of ids) this.facts.set(modelKey(id), facts as ModelFacts);
    for (const [id, facts] of Object.entries(overrides)) {
      this.facts.set(modelKey(id), { ...this.facts.get(modelKey(id)), ...facts });
    }
  }

  /** Never fails: an unknown model has no prices and no window, and is taken to use the newer tokenizer. */
  get(id: string): Model {
    let model = this.resolved.get(id);
    if (!model) {
      const key = modelKey(id);
      const facts = this.facts.get(key);
      model = {
        ...facts,
        key,
        name: displayName(key),
        window: LONG_SUFFIX.test(id) ? LONG_WINDOW : facts?.window,
        tokenizer: facts?.tokenizer ?? 'new',
        cloud: /^arn:|anthropic\.claude-|@\d{8}/.test(id),
        regional: /(^|\/)(?!global\.)[a-z-]{2,8}\.anthropic\./.test(id),
      };
      this.resolved.set(id, model);
    }
    return model;
  }
}
