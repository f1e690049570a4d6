import { appendFileSync, mkdirSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Transcript, text, toolUse, usage } from '../../test/support/transcript';
import { findings, request } from './content';
import type { Project } from './projects';
import type { Random } from './random';
import { type Clock, Thread } from './thread';
import { SEARCHING, screenshot, WORKING } from './tools';

/** Writes records, and yields the seconds that pass between them. */
export type Activity = Generator<number, void>;

export const MODELS = {
  'Opus 5.6': 'claude-opus-5-6',
  'Sonnet 5.6': 'claude-sonnet-5-6',
  'Fable 5.2': 'claude-fable-5-2',
  'Haiku 5.5': 'claude-haiku-5-5',
};
export type ModelName = keyof typeof MODELS;

const AUTO_COMPACT_AT = 367_000;

/** An imaginary conversation with Claude Code, and the files that it leaves behind. */
export class Conversation {
  readonly sessionId: string;
  readonly clock: Clock;
  readonly main: Thread;
  /** By what follows the session's id in their path. */
  private readonly files = new Map<string, Transcript>();

  constructor(
    readonly random: Random,
    readonly project: Project,
    { title, model, now }: { title: string; model: ModelName; now: number },
  ) {
    this.sessionId = random.uuid();
    this.clock = { now };
    this.main = new Thread(random, this.clock, {
      cwd: project.folder,
      sessionId: this.sessionId,
      model: MODELS[model],
    });
    this.files.set('.jsonl', this.main.transcript.title(`Demo: ${title}`));
  }

  /** Lets an activity run to its end without waiting for it. */
  run(activity: Activity) {
    for (const seconds of activity) this.clock.now += seconds * 1000;
  }

  /** A prompt, some rounds of tool calls, an answer, and the time that the user takes to read it. */
  *turn(rounds: number, { tools = WORKING, pasted = false, delegate = false } = {}): Activity {
    const { random, project, main } = this;
    const asked = request(random, project.nouns);
    main.prompt(pasted ? [text(`[Image #1] ${asked}`), screenshot()] : asked);
    if (delegate) yield* this.delegate();
    for (let round = 0; round < rounds; round++) {
      if (main.context > AUTO_COMPACT_AT) yield* this.compact('auto');
      yield* this.useTools(main, tools);
    }
    yield random.between(4, 12);
    main.reply([text(findings(random, project.nouns, random.between(2, 6)))]);
    yield random.between(40, 420);
  }

  *switchTo(model: ModelName): Activity {
    this.main.transcript.command('model', `Set model to \`${model}\``).model = MODELS[model];
    yield 15;
  }

  *compact(trigger: 'manual' | 'auto' = 'manual'): Activity {
    yield 40;
    const { model } = this.main.transcript;
    const counts = this.main.compact(findings(this.random, this.project.nouns, 130), trigger);
    const came = { id: `msg_${this.random.hex(24)}`, usage: usage(counts) };
    const path = '/subagents/model-calls/calls.jsonl.record';
    const calls = this.files.get(path) ?? new Transcript({ ...this.identity(), name: this.random.hex(12) });
    calls.now = this.clock.now;
    this.files.set(path, calls.attachment('model_call', undefined, { sent: { model } }));
    calls.attachment('model_call', undefined, { came });
    yield 20;
  }

  /** Appends what is new to the files in a config folder, and returns the main transcript's path. */
  save(config: string) {
    const base = join(config, 'projects', this.project.folder.replace(/[^a-zA-Z0-9]/g, '-'), this.sessionId);
    for (const [suffix, transcript] of this.files) {
      if (transcript.records.length === 0) continue;
      mkdirSync(dirname(base + suffix), { recursive: true });
      appendFileSync(base + suffix, transcript.drain());
      utimesSync(base + suffix, new Date(transcript.now), new Date(transcript.now));
    }
    return `${base}.jsonl`;
  }

  private *useTools(thread: Thread, tools: typeof WORKING): Activity {
    const { random, project } = this;
    const calls = Array.from({ length: random.chance(0.12) ? 2 : 1 }, () => ({
      id: `toolu_${random.hex(24)}`,
      ...random.pick(tools)(random, project),
    }));
    yield random.between(3, 20);
    thread.reply(calls.map(({ id, name, input }) => toolUse(id, name, input)));
    yield random.between(1, 6);
    for (const { id, result } of calls) thread.result(id, result);
  }

  private *delegate(): Activity {
    const { random, project, main } = this;
    const [toolUseId, agentId] = [`toolu_${random.hex(24)}`, `a${random.hex(16)}`];
    const description = `Map the ${random.pick(project.nouns)} code`;
    const prompt = `${description}, and report what calls it.`;
    yield 5;
    main.reply([toolUse(toolUseId, 'Agent', { description, prompt, subagent_type: 'Explore' })]);

    const model = MODELS[random.pick<ModelName>(['Haiku 5.5', 'Sonnet 5.6'])];
    const agent = new Thread(random, this.clock, { ...this.identity(), model, agentId });
    const meta = new Transcript({ now: this.clock.now }).raw({ agentType: 'Explore', description, toolUseId });
    this.files
      .set(`/subagents/agent-${agentId}.jsonl`, agent.transcript)
      .set(`/subagents/agent-${agentId}.meta.json`, meta);
    agent.prompt(prompt);
    for (let round = random.between(6, 18); round > 0; round--) yield* this.useTools(agent, SEARCHING);
    const report = [text(findings(random, project.nouns, 25))];
    yield 10;
    agent.reply(report);
    main.result(toolUseId, report, { toolUseResult: { status: 'completed', agentId } });
  }

  private identity() {
    return { cwd: this.project.folder, sessionId: this.sessionId };
  }
}
