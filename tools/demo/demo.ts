import { join } from 'node:path';
import { writeWithFolders } from '../../test/support/scratch';
import { type Activity, Conversation, type ModelName } from './conversation';
import { createProjects, type Project } from './projects';
import { Random } from './random';
import { DEBUGGING } from './tools';

export interface DemoOptions {
  /** When the live conversation's last request was answered. */
  now?: number;
  seed?: number;
  /** How many days of earlier conversations to write. */
  days?: number;
}

export type Demo = ReturnType<typeof writeDemo>;

const HOUR_MS = 3_600_000;
const USUAL_MODELS: ModelName[] = ['Opus 5.6', 'Opus 5.6', 'Sonnet 5.6', 'Sonnet 5.6', 'Fable 5.2'];

/** Writes three small projects under `root`, and their made-up conversations into a Claude Code config folder. */
export function writeDemo({ root, config }: { root: string; config: string }, options: DemoOptions = {}) {
  const { now = Date.now(), seed = 1, days = 14 } = options;
  const random = new Random(seed);
  const projects = createProjects(root, random);
  for (const { folder, files } of projects) {
    for (const [path, content] of Object.entries(files)) writeWithFolders(join(folder, path), content);
    writeWithFolders(join(folder, 'README.md'), '# Demo\n\nThis project and its conversations are generated.\n');
  }
  for (let day = days; day > 0; day--) {
    let start = now - (day * 24 + random.between(2, 6)) * HOUR_MS;
    for (let count = random.between(1, 3); count > 0; count--) {
      const past = pastConversation(random, random.pick(projects), start);
      past.save(config);
      start = past.clock.now + random.between(10, 120) * 60_000;
    }
  }

  // Played twice, because it has to be over before its length is known.
  const playLive = (start: number) => liveConversation(new Random(seed + 1), projects[0], start);
  const live = playLive(now - playLive(0).answeredAt).conversation;
  return { config, workspace: projects[0].folder, transcript: live.save(config), live };
}

function pastConversation(random: Random, project: Project, now: number) {
  const model = random.pick(USUAL_MODELS);
  const conversation = new Conversation(random, project, { title: random.pick(project.titles), model, now });
  for (let turns = random.size(2, 14); turns > 0; turns--) {
    conversation.run(conversation.turn(random.between(1, 11), { delegate: random.chance(0.08) }));
    if (turns > 1 && random.chance(0.07)) conversation.clock.now += 1.5 * HOUR_MS;
    if (turns > 1 && conversation.main.context > 150_000 && random.chance(0.25))
      conversation.run(conversation.compact());
  }
  return conversation;
}

function liveConversation(random: Random, project: Project, now: number) {
  const conversation = new Conversation(random, project, { title: 'Rebuild the checkout', model: 'Sonnet 5.6', now });
  conversation.run(longDay(conversation));
  return { conversation, answeredAt: conversation.main.answeredAt };
}

/** Everything that the dashboard can show: subagents, screenshots, a compaction, a model switch, an expired cache. */
function* longDay(conversation: Conversation): Activity {
  function* workUntil(tokens: number, opening: Parameters<Conversation['turn']>[1]): Activity {
    yield* conversation.turn(6, opening);
    while (conversation.main.context < tokens) {
      yield* conversation.turn(conversation.random.between(3, 7), { tools: DEBUGGING });
    }
  }
  yield* workUntil(110_000, { delegate: true });
  yield* conversation.compact();
  yield* workUntil(90_000, { pasted: true });
  yield* conversation.switchTo('Opus 5.6');
  yield* workUntil(210_000, { delegate: true });
  yield 75 * 60;
  yield* workUntil(305_000, { delegate: true, pasted: true });
}
