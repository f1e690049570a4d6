import type { Source } from '../../core/conversation/conversation';
import type { Digest } from '../../core/history/digest';
import { Digester } from '../../core/history/digester';
import { withFile } from '../tail';
import { type Range, readRuns } from './chunks';
import { latestTimeBefore, recordsIn } from './records';
import { Sifter } from './sift';

export interface ScanJob extends Range {
  path: string;
  role: Source['role'];
}

/** The digest of one range of a file. Throws when the file cannot be read. */
export function scan(job: ScanJob): Digest {
  const digester = new Digester();
  const sifter = new Sifter(digester);
  return withFile(job.path, (descriptor) => {
    if (job.role === 'sideCalls') recordsIn(descriptor, job, (record, offset) => digester.addSideCall(record, offset));
    else readRuns(descriptor, job, (bytes, from, to, base) => sifter.sift(bytes, from, to, base));
    const digest = digester.finish();
    if (digest.clientCost) digest.clientCost.until = latestTimeBefore(descriptor, digest.clientCost.offset);
    return digest;
  });
}
