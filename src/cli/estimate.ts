import { parseArgs } from 'node:util';
import type { Pricing } from '../core/cost/quote';
import { type Skipped, type Target, targetOf } from '../core/files/report';
import { describeBilledOffer, describeInexact, describeProblem, describeSending } from '../core/files/words';
import { oneLine } from '../core/text';
import { readClientSettings } from '../sessions/client-settings';
import { currentConversation } from '../sessions/current';
import { type Asker, accessFromEnvironment } from '../sessions/estimate/exact';
import { type Input, readStream } from '../sessions/estimate/input';
import { runEstimate } from '../sessions/estimate/run';
import { loadSnapshot } from '../sessions/saved-state';
import { configFolder, loadModels, print, t } from './command';
import { printEstimate, shortPath } from './estimate-table';
import { type EstimateJson, jsonAs } from './json';
import { activeSession } from './session';

const OPTIONS = {
  model: { type: 'string' },
  exact: { type: 'boolean' },
  'allow-billed': { type: 'boolean' },
  json: { type: 'boolean' },
} as const;
const MAX_NAMED = 3;

const note = (text: string): void => void process.stderr.write(`${oneLine(text, 1000)}\n`);

async function inputsOf(paths: string[]): Promise<Input[]> {
  const isPiped = paths.length ? paths.includes('-') : !process.stdin.isTTY;
  const piped = { path: '-', data: isPiped ? await readStream(process.stdin) : undefined };
  if (!paths.length && !piped.data?.length) throw new Error('name a file or folder, or - for standard input');
  return paths.length ? paths.map((path) => (path === '-' ? piped : { path })) : [piped];
}

async function activeTarget(model: string | undefined, pricing: Pricing): Promise<Target> {
  const { models } = pricing;
  const session = activeSession();
  // A client that has just started has no transcript yet. The tokens do not need one.
  const snapshot = session && (await loadSnapshot(session.path, models).catch(() => undefined));
  if (!session || !snapshot) {
    const client = readClientSettings(configFolder(), { cwd: process.cwd(), ...session?.running });
    return targetOf({ model, client }, models);
  }
  const current = currentConversation(configFolder(), { ...session, snapshot }, pricing);
  return targetOf({ model, client: current.client, state: current.snapshot.main }, models);
}

/** The flags are the consent. What they lead to is still said before it happens. */
const askerFor = (allowsBilled: boolean): Asker => ({
  progress: () => undefined,
  maySend(sending) {
    note(describeSending(sending, t));
    return true;
  },
  mayBill(offer) {
    note(`${describeBilledOffer(offer, t)} ${allowsBilled ? 'Sending it.' : 'Add --allow-billed to send it.'}`);
    return allowsBilled;
  },
});

/** One phrase for each reason. */
function describeSkipped(skipped: Skipped[]): string[] {
  return [...new Set(skipped.map(({ problem }) => problem))].map((problem) => {
    const paths = skipped.filter((entry) => entry.problem === problem).map(({ path }) => shortPath(path));
    const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : '';
    return `${paths.slice(0, MAX_NAMED).join(', ')}${more}: ${describeProblem(problem, t)}`;
  });
}

export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values['allow-billed'] && !values.exact) throw new Error('--allow-billed goes with --exact');
  if (values.model === '') throw new Error("--model takes a model's id, such as claude-opus-5-6");
  const inputs = await inputsOf(positionals);
  const models = loadModels();
  const target = await activeTarget(values.model, { models, now: Date.now() });
  const access = values.exact ? accessFromEnvironment() : undefined;
  const job = { inputs, target, modelOverrides: models.overrides, access };
  const result = await runEstimate(job, askerFor(Boolean(values['allow-billed'])));

  const { rows, skipped, failure } = result;
  const refused = skipped.filter(({ named }) => named);
  if (rows.length || !refused.length) {
    if (values.json) print(jsonAs<EstimateJson>()(rows.map((row) => ({ ...row, model: target.model }))));
    else printEstimate(result);
    if (!models.get(target.model).window) note(`${target.model} is not a known model: the newer tokenizer is assumed.`);
    if (failure) note(describeInexact(failure, result, t));
  }
  for (const reason of describeSkipped(skipped.filter(({ named }) => !named))) note(`Skipped ${reason}.`);
  if (refused.length) throw new Error(describeSkipped(refused).join('; '));
}
