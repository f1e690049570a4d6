import type { Source } from '../../core/conversation/conversation';
import type { Digest } from '../../core/history/digest';
import { Digester } from '../../core/history/digester';
import { readBytes, withFile } from '../tail';
import { type Range, readRuns } from './chunks';
import { latestTimeBefore, recordsIn } from './records';
import { Sifter } from './sift';

const UTF_16 = ['fffe', 'feff'];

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
    if (!job.start && !digest.calls.ids.length && UTF_16.includes(readBytes(descriptor, 0, 2).toString('hex'))) {
      throw new Error('it is UTF-16, and a transcript must be UTF-8');
    }
    if (digest.clientCost) digest.clientCost.until = latestTimeBefore(descriptor, digest.clientCost.offset);
    return digest;
  });
}
