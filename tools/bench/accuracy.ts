import { fileURLToPath } from 'node:url';
import { estimateText } from '../../src/core/tokens/measure';
import { parseLine } from '../../src/core/transcript/parse';
import { conversationOf } from '../../test/support/gauge';
import { Transcript, toolUse } from '../../test/support/transcript';
import { alternate, type BenchRow, formatTime, printRows } from './timer';

const TEXTS = {
  code: 'export function total(items: Item[]): number {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n',
  Korean: '이 함수는 파일을 읽어서 줄마다 token 수를 계산합니다.\n',
};
const APPENDS = 100;

function work(transcript: Transcript, requests: number): Transcript {
  for (let index = 0; index < requests; index++) {
    const id = `t${transcript.count}`;
    transcript.reply([toolUse(id, 'Bash', { command: 'ls' })], { write: 20_000 + 250 * transcript.count, output: 60 });
    transcript.result(id, TEXTS.code.repeat(5 + (index % 9)));
  }
  return transcript;
}

/** One request and its result at a time, each followed by the gauge's figures, after `requests` earlier ones. */
function appending(requests: number) {
  const transcript = work(new Transcript().prompt('Go'), requests);
  const conversation = conversationOf(transcript);
  return {
    before() {
      transcript.drain();
      work(transcript, APPENDS);
    },
    run() {
      for (const [index, line] of transcript.lines().entries()) {
        const record = parseLine(line);
        if (record) conversation.add(record, index);
        if (index % 2) conversation.snapshot();
      }
    },
  };
}

export async function run(): Promise<BenchRow[]> {
  const rows: BenchRow[] = [];
  for (const [name, sample] of Object.entries(TEXTS)) {
    const json = JSON.stringify(sample.repeat(Math.ceil(1e7 / Buffer.byteLength(sample))));
    const text = JSON.parse(json);
    const times = await alternate({
      estimate: { run: () => estimateText(text, 'new') },
      parse: { run: () => JSON.parse(json) },
    });
    const speedOf = (milliseconds: number) => Math.round(10_000 / milliseconds);
    rows.push({
      work: `Estimating 10 MB of ${name}`,
      measured: `${speedOf(times.estimate)} MB/s`,
      reference: `\`JSON.parse\`: ${speedOf(times.parse)} MB/s`,
      target: '50 MB/s or more',
      met: speedOf(times.estimate) >= 50,
    });
  }
  const times = await alternate({ short: appending(100), long: appending(20_000) });
  rows.push({
    work: 'One more request after 20,000, adaptation included',
    measured: formatTime(times.long / APPENDS),
    reference: `After 100: ${formatTime(times.short / APPENDS)}`,
    target: 'Under twice that',
    met: times.long < 2 * times.short,
  });
  return rows;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) run().then(printRows);
