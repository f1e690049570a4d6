/** The oldest Claude Code that the guard is known to work in. 2.1.300 lacks events that it needs. */
export const MIN_CLIENT = '2.1.340';

/** The first version of Claude Code with each behaviour, as measured on the client or on public transcripts. */
const SINCE = {
  remindsOfTasks: '2.0.0',
  /** After ten blocks of replies, not three. */
  remindsLessOften: '2.1.0',
  recordsAttachments: '2.1.91',
  /** The first deferred tool that a conversation loads changes its tool list, until `keepsPrefix`. */
  loadsToolsLate: '2.1.112',
  /** A resumed client no longer builds its system prompt anew. */
  keepsPrefix: '2.1.200',
  compactsWhenIdle: '2.1.286',
  /** An attachment is context only with its rendered text. Earlier clients show that by rendering one. */
  rendersAttachments: '2.1.358',
  /** A model that is 1M without `[1m]` is compacted within a smaller window, not the whole. */
  capsLongWindow: '2.1.358',
  /** A family's name means the model that it does in our table, not an older one. */
  hasCurrentAliases: '2.1.358',
};

const partsOf = (version: string): number[] => version.split('.').map((part) => Number.parseInt(part, 10));

export function isOlder(version: string, than: string): boolean {
  const [parts, others] = [partsOf(version), partsOf(than)];
  const differing = others.findIndex((part, index) => parts[index] !== part);
  return differing >= 0 && !((parts[differing] ?? 0) > (others[differing] ?? 0));
}

/** False when the version is not known. */
export const clientDoes = (behaviour: keyof typeof SINCE, version = ''): boolean => !isOlder(version, SINCE[behaviour]);
