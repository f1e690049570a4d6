/** The part of Claude Code's plugin interface that the guard uses. The client's own declarations are not published. */

export interface Usage {
  context: {
    /** Absent before the first response, and from a compaction until the next. */
    tokens?: number;
    window: number;
    breakdown?: {
      categories: { id?: string; name: string; kind: string; tokens: number }[];
      maxTokens: number;
      autoCompactThreshold?: number;
      isAutoCompactEnabled: boolean;
    };
  };
  rateLimits: { kind: string; percentUsed: number; resetsAt?: string }[];
  promptCache?: { expiresAt?: number; ttl: '5m' | '1h' };
}

export interface Prompt {
  text: string;
  origin: { kind: string };
  isMeta?: true;
  /** Present when it was typed while a turn ran. */
  turnId?: string;
  attachments?: readonly { id?: string }[];
}

/** A file named with `@`. `offset` and `limit` are in lines, from 1. */
export interface Mention {
  mention: string;
  path: string;
  offset?: number;
  limit?: number;
  agentId?: string;
}

export interface ModelSwitch {
  to_model: string;
  source: string;
}

export interface Command {
  command: string;
  args: string;
  origin: { kind: string };
}

type Decision = { permissionDecision?: 'allow' | 'ask' | 'deny'; permissionDecisionReason?: string };

/** Each event's input and result. */
export interface Events {
  'session.start': [{ isInteractive: boolean }, unknown];
  'session.measure': [{ changed: string[] }, unknown];
  'session.state': [{ status: string }, unknown];
  'session.end': [{ sessionId: string }, unknown];
  'prompt.submit': [Prompt, { drop?: string }];
  'prompt.mention': [Mention, { type?: string | null }];
  'classic.PreModelSwitch': [ModelSwitch, Decision | undefined];
  'command.run': [Command, { text?: string; isTextDisplayOnly?: boolean }];
  'agent.spawn': [{ resume?: { agentId: string } }, unknown];
  'tool.call': [{ questions: { question: string }[] }, { deny?: string }];
}

type Hook<Name extends keyof Events> = (
  $: Client,
  event: Events[Name][0],
  next: ((event: Events[Name][0]) => Promise<Events[Name][1]>) & { signal: AbortSignal },
) => Promise<Events[Name][1]>;

export interface On {
  <Name extends keyof Events>(name: Name, hook: Hook<Name>): void;
  <Name extends keyof Events>(name: Name, matcher: object, hook: Hook<Name>): void;
}

type Timer = (milliseconds: number, run: () => void) => { cancel(): void };

export interface Client {
  plugin: { root: string };
  clock: { after: Timer; every: Timer };
  env: {
    get(name: string): Promise<string | undefined>;
    set(name: string, value: string | undefined): Promise<unknown>;
  };
  settings: { read(args: { source: 'flag' }): Promise<{ effortLevel?: string }> };
  command: { run(args: { command: string; args?: string }): Promise<{ text?: string }> };
  ui: {
    ask(question: string, options: { options: string[]; header: string }): Promise<string>;
    log(text: string, options?: { to: 'debug' }): void;
  };
  prompt: {
    read(): Promise<{ text: string }>;
    fill(args: { text: string; mode: 'append' }): Promise<unknown>;
    media(args: { id: string; offset: number }): Promise<{ mediaType?: string; base64?: string; next?: number }>;
  };
  session: {
    id(): Promise<string>;
    model(): Promise<string>;
    version(): Promise<{ version: string }>;
    info(): Promise<{ transcriptPath: string; state?: { status: string } }>;
    usage(args?: { breakdown: 'summary' }): Promise<Usage>;
  };
  fs: {
    read(path: string): Promise<string>;
    read(path: string, range: { as: 'bytes'; offset: number; length: number }): Promise<{ base64: string }>;
    write(path: string, data: string | { base64: string }): Promise<void>;
    rename(from: string, to: string): Promise<void>;
    remove(path: string): Promise<void>;
    exists(path: string): Promise<boolean>;
    stat(path: string): Promise<{ size: number; mtimeMs: number }>;
    list(path: string): Promise<{ name: string; kind: string; mtimeMs: number }[]>;
  };
}
