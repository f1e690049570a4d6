import type { LimitEvidence } from '../context/state';

/** What the transcript has shown of each model's limits. */
export class LimitLog {
  private readonly byModel = new Map<string, LimitEvidence>();

  /** Evidence from before the first request, such as an opening `/context`, belongs to the first model. */
  of(modelKey: string): LimitEvidence {
    const limits = this.byModel.get(modelKey) ?? this.byModel.get('') ?? { peak: 0 };
    this.byModel.delete('');
    this.byModel.set(modelKey, limits);
    return limits;
  }
}
