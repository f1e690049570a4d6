import { writeFileSync } from 'node:fs';
import { readCorpus, requestsOf } from './corpus';
import { fit } from './regression';

const files = readCorpus(process.argv[2]);
const all = files.flatMap((file) => requestsOf(file).map((request) => ({ repository: file.repository, request })));
const samples = [...new Map(all.map((sample) => [sample.request.call.id, sample])).values()];
writeFileSync('src/core/estimate/weights.json', JSON.stringify(fit(samples)));
