import { countOf } from '../../core/files/count';
import type { Access, ExactFailure } from '../../core/files/exact';
import { type Report, reportOf, type Skipped, type Target } from '../../core/files/report';
import type { ModelOverrides } from '../../core/pricing/model-schema';
import { ModelTable } from '../../core/pricing/models';
import { type Asker, type Counted, makeExact } from './exact';
import { type Input, load } from './input';
import { findInputs } from './walk';

/** Plain data, since it crosses threads. */
export interface Job {
  inputs: Input[];
  target: Target;
  modelOverrides?: ModelOverrides;
  /** Asks for an exact count. Without it nothing touches the network. */
  access?: Access;
}

export interface Result extends Report {
  /** Why an exact count was asked for and some estimate still stands. */
  failure?: ExactFailure;
}

export async function runEstimate({ inputs, target, modelOverrides, access }: Job, asker: Asker): Promise<Result> {
  const models = new ModelTable(modelOverrides);
  const { tokenizer } = models.get(target.model);
  const found = findInputs(inputs);
  const counted: Counted[] = [];
  const skipped: Skipped[] = [];
  for (const [index, input] of found.entries()) {
    asker.progress('estimating', index, found.length);
    const { path, named, problem } = input;
    const loaded = problem ?? load(input);
    if (typeof loaded === 'string') {
      skipped.push({ path, named, problem: loaded });
      continue;
    }
    const { content, route, bytes } = loaded;
    counted.push({ input, count: countOf(content, { path, route, bytes }, tokenizer, target.state?.calibration) });
  }
  const failure = access && (await makeExact(counted, { access, model: target.model, models }, asker));
  const counts = counted.map(({ count }) => count);
  return { ...reportOf(counts, skipped, target, { now: Date.now(), models }), failure };
}
