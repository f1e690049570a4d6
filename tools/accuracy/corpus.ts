import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Request } from '../../src/core/context/types';
import { Conversation } from '../../src/core/conversation/conversation';
import { ModelTable } from '../../src/core/pricing/models';
import type { TranscriptRecord } from '../../src/core/transcript/events';
import { namesIn } from '../../src/sessions/disk';
import { agentIdOf } from '../../src/sessions/files';
import { recordsIn } from '../../src/sessions/records';

export const models = new ModelTable();

export interface CorpusFile {
  path: string;
  /** Its folder under `projects/`. */
  repository: string;
  role: 'main' | 'root';
  /** By line. A damaged line has no record. */
  records: { record: TranscriptRecord | undefined; line: number }[];
}

/** Files whose publisher removed text, by the `text_intact` column of an optional `MANIFEST.tsv`. */
function redactedIn(folder: string): Set<string> {
  const manifest = join(folder, 'MANIFEST.tsv');
  const [head = [], ...rows] = (existsSync(manifest) ? readFileSync(manifest, 'utf8') : '')
    .split('\n')
    .map((row) => row.split('\t'));
  return new Set(
    rows
      .filter((row) => row[head.indexOf('text_intact')] === 'no')
      .map((row) => join(folder, row[head.indexOf('path')] ?? '')),
  );
}

/** The transcripts under a folder's `projects/`. */
export function readCorpus(folder: string): CorpusFile[] {
  const redacted = redactedIn(folder);
  return namesIn(join(folder, 'projects'), true).flatMap((name) => {
    const path = join(folder, 'projects', name);
    if (!name.endsWith('.jsonl') || redacted.has(path)) return [];
    const records = [...recordsIn(path)].map(([record, line]) => ({ record, line }));
    return [{ path, repository: name.split(/[\\/]/)[0] ?? '', role: agentIdOf(name) ? 'root' : 'main', records }];
  });
}

/** A file's own requests, without those that follow a damaged line. */
function requestsOf({ records, role }: CorpusFile): Request[] {
  const conversation = new Conversation({ models, keepHistory: true });
  for (const { record, line } of records) if (record) conversation.add(record, line, { role });
  const damaged = records.filter(({ record }) => !record).map(({ line }) => line);
  return conversation.main.requests.filter(
    ({ step, line }) => !damaged.some((bad) => bad < line && bad > (step?.from?.line ?? 0)),
  );
}

export interface Sample {
  repository: string;
  request: Request;
}

/** Each request once, however many files copy it. */
export function samplesOf(files: CorpusFile[]): Sample[] {
  const all = files.flatMap((file) => requestsOf(file).map((request) => ({ repository: file.repository, request })));
  return [...new Map(all.map((sample) => [sample.request.call.id, sample])).values()];
}
