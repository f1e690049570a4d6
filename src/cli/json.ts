/** What each command prints with `--json`. Scripts rely on these names, so none is borrowed from an inner type. */

type Numbers<Name extends string> = Record<Name, number>;
type Nullable<Name extends string> = Record<Name, number | null>;
type Optional<Name extends string, Value> = Partial<Record<Name, Value>>;

type Totals = Numbers<'requests' | 'unpricedRequests' | 'inputEquivalentTokens'> &
  Numbers<'inputTokens' | 'outputTokens' | 'cacheWriteTokens' | 'cacheReadTokens'> & {
    usd: number | null;
    usdByKind: Numbers<'input' | 'output' | 'cacheWrite' | 'cacheRead' | 'webSearch'>;
  };
type Cost = Totals & Numbers<'notItemisedUsd'>;
type Quote = Nullable<'usd' | 'extraUsd' | 'perRequestUsd' | 'breakEvenRequests'> & Numbers<'rewriteTokens' | 'tokens'>;
type PlanLimit = { at: number; kind: string; percentUsed: number; resetsAt?: number };

export interface StatusJson {
  path: string;
  model: string | null;
  modelName: string | null;
  context: Numbers<'tokens' | 'exact' | 'estimated' | 'upper'> &
    Nullable<'window' | 'compactWindow' | 'compactAt'> & { source: string };
  cache: Numbers<'readTokens' | 'rewriteTokens'> &
    Nullable<'ttlSeconds'> & { state: 'warm' | 'cold' | 'unknown'; expiresAt: string | null; cause?: string };
  cost: Cost;
  next: Quote;
  priceList: (Quote & { action: { kind: string; model?: string }; modelName?: string })[];
  planLimits: PlanLimit[];
  advice: { kind: string; text: string }[];
}

type Weight = Numbers<'tokens' | 'carriedTokens'> & Nullable<'carriedUsd'>;
type Item = Weight & { label: string; line?: number; path?: string; requests: number; count: number };
type Spread = Numbers<'median' | 'p90' | 'max' | 'mean'>;

export interface ExplainJson {
  path: string;
  composition: Weight & {
    categories: (Weight & { category: string; groups: (Weight & { name: string; named: boolean; items: Item[] })[] })[];
    files: (Weight & { path: string; items: number; line: number })[];
    heaviest: (Item & { category: string; group: string; named: boolean })[];
  };
  misses: (Record<'requestId' | 'cause' | 'certainty', string> &
    Numbers<'line' | 'tokens' | 'idleSeconds'> &
    Optional<'detail' | 'agentId', string> & { time: string | null; extraUsd: number | null })[];
  findings: (Record<'kind' | 'title' | 'remedy', string> &
    Optional<'line' | 'compactAt' | 'requests', number> &
    Optional<'cause' | 'tool' | 'action' | 'path', string> & { usd: number | null; tokens: number; count: number })[];
  whatIf: (Nullable<'actualUsd' | 'usd' | 'savedUsd'> &
    Numbers<'events' | 'actualPeakTokens' | 'peakTokens'> & {
      policy: { kind: string } & Optional<
        'tokens' | 'keep' | 'aboveTokens' | `${'result' | 'response'}Characters`,
        number
      >;
      settings: { name: string; value: number }[];
    })[];
  breakdown: {
    total: Cost;
    byKind: (Numbers<'tokens' | 'tokenShare'> & Nullable<'usd' | 'usdShare'> & { kind: string })[];
    byModel: (Totals & { model: string; usdShare: number | null })[];
    bySource: (Totals & { source: string; usdShare: number | null })[];
  };
  burnRate: {
    usdPerHour: number | null;
    inputEquivalentsPerHour: number;
    minutes: number;
    until: string | null;
  } | null;
  health: Numbers<'requests' | 'compactions'> &
    Nullable<'cacheReadRatio' | 'requestsPerCompaction'> & {
      input: Spread & { buckets: { below: number | null; requests: number }[] };
      growth: Spread;
    };
  badLines: number;
}

export interface ReportJson {
  by: 'day' | 'session' | 'project' | 'model' | 'block';
  totals: Cost;
  /** A row also has its `key` under the name that `by` gives. */
  rows: (Cost &
    Optional<'project' | 'path' | 'name', string> &
    Optional<'start' | 'end', string | null> & { key: string; firstAt: string | null; lastAt: string | null })[];
}

export type EstimateJson = (Record<'path' | 'kind' | 'model', string> &
  Numbers<'tokens' | 'upper'> &
  Nullable<'addUsd' | 'perRequestUsd'> & {
    exact: boolean;
    pages?: number;
    limits: { kind: string; share?: number; capTokens?: number }[];
  })[];

/** One on each line. */
export type BacktestJson = Record<'id' | 'kind', string> &
  Numbers<'predicted' | 'upper' | 'rewriteTokens' | 'actual' | 'previous'>;

export type GuardJson = Record<'installed' | 'damaged' | 'needsRepair' | 'hooksOff', boolean> &
  Record<'presence' | 'folder' | 'minimumClient', string> &
  Record<'activeSessions' | 'sessionsToRestart', string[]> &
  Optional<'version' | 'linkedTo', string> & {
    thresholdUsd: number | null;
    planLimits: PlanLimit[];
    keptIn: string | null;
  };

/** Every field at any depth, as `.cache.state`. */
type Fields<T> = T extends (infer Entry)[]
  ? Fields<Entry>
  : T extends object
    ? { [Key in keyof T & string]: `.${Key}${'' | Fields<T[Key]>}` }[keyof T & string]
    : never;
type Unmatched<A, B> = Exclude<Fields<A>, Fields<B>> | Exclude<Fields<B>, Fields<A>>;

/** The compiler names any field, even an optional one, that only one of the value and `Shape` has. */
export const jsonAs =
  <Shape>(indent = 2) =>
  <Value extends Shape>(value: Value & Record<Unmatched<Value, Shape>, never>): string =>
    JSON.stringify(value, null, indent);
