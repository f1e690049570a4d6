import { analyse } from '../../src/core/analysis/analyse';
import { DEFAULT_POLICIES } from '../../src/core/analysis/policy-settings';
import { treeOf } from '../../src/core/analysis/tree';
import { whatIf } from '../../src/core/analysis/what-if';
import { formatCount } from '../../src/core/format';
import { ModelTable } from '../../src/core/pricing/models';
import { readConversation } from '../../src/sessions/reader';
import { transcriptInput } from './inputs';
import { alternate, type BenchRow, formatTime, printRows } from './timer';

const SIZES = [100, 1000, 10_000];

export async function run(): Promise<BenchRow[]> {
  const options = { models: new ModelTable(), keepHistory: true };
  const rows: BenchRow[] = [];
  for (const requests of SIZES) {
    const { path } = transcriptInput({ requests });
    const conversation = readConversation(path, options);
    const tree = treeOf(conversation);
    const times = await alternate(
      {
        read: { run: () => readConversation(path, options) },
        analyse: { run: () => analyse(conversation) },
        replay: { run: () => Object.values(DEFAULT_POLICIES).map((policy) => whatIf(conversation, policy, tree)) },
      },
      3,
    );
    const reference = `reading the transcript: ${formatTime(times.read)}`;
    const size = `${formatCount(requests)} requests`;
    rows.push(
      { work: `Analyse ${size}`, measured: formatTime(times.analyse), reference },
      { work: `Replay ${size} under three policies`, measured: formatTime(times.replay), reference },
    );
  }
  return rows;
}

if (process.argv[1]?.endsWith('analysis.ts')) run().then(printRows);
