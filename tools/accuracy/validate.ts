import { Backtest, type BacktestRow, onceEach } from '../../src/core/backtest';
import { type WeightTable, weightsOf } from '../../src/core/tokens/weights';
import { type CorpusFile, models } from './corpus';

/** The gauge's own backtest with other weights, without the requests that follow a damaged line. */
export function backtestOf(files: CorpusFile[], table: WeightTable): BacktestRow[] {
  const weights = weightsOf(table);
  const rows = files.flatMap(({ records, role }) => {
    const backtest = new Backtest({ models, weights }, { role });
    let isDamaged = false;
    return records.flatMap(({ record, line }) => {
      const row = record && backtest.add(record, line);
      const kept = row && !isDamaged ? [row] : [];
      isDamaged = !record || (isDamaged && !row);
      return kept;
    });
  });
  return [...onceEach(rows)];
}
