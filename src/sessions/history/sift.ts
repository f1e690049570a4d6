import { agentOf, type Digester } from '../../core/history/digester';
import { asText, asTime } from '../../core/transcript/json';
import { inputOf, readCall } from '../../core/transcript/usage';
import { NEWLINE } from './chunks';
import { recordIn } from './records';
import { Sieve } from './sieve';
import { LONGEST_SKIMMED, objectOf, skim } from './skim';

/** A line without one of these holds no billed response and no landmark. Every token count's key ends like the first. */
const WORDS = [
  'put_tokens"',
  'max_tokens"',
  't_boundary"',
  'and-stdout>',
  'uest-route"',
  'uest-shape"',
  'cost-state"',
  'stom-title"',
  ...[...',} \t\r'].map((next) => `"ai-title"${next}`),
];

let sieve: Sieve | undefined;

const RETURN = 0x0d;
const IS_RESPONSE = /"type":"assistant"(?!.*?"type":)/;

/** Gives a digester the lines that it has a use for, and parses as little as it can to do so. */
export class Sifter {
  /** The message of the line before, if that was a skimmed response. */
  private lastMessage: string | undefined;

  constructor(private readonly digester: Digester) {}

  /** `bytes[from, to)` is whole lines, and `base` is the offset of `bytes[0]` in the file. */
  sift(bytes: Buffer, from: number, to: number, base: number): void {
    sieve ??= new Sieve(WORDS);
    const run = bytes.subarray(0, to);
    sieve.search(run, from, (found) => this.addLine(run, found, base));
  }

  /** Takes the line around a place, and gives its end. */
  private addLine(run: Buffer, found: number, base: number): number {
    const start = run.lastIndexOf(NEWLINE, found) + 1;
    const newline = run.indexOf(NEWLINE, found);
    const end = newline < 0 ? run.length : newline;
    // The first response is parsed in full, for what it says of the session.
    const canSkim = this.digester.opening && end - start <= LONGEST_SKIMMED;
    const last = run[end - 1] === RETURN ? end - 1 : end;
    if (canSkim && this.addResponse(run.toString('latin1', start, last), base + start)) return end;
    this.lastMessage = undefined;
    const record = recordIn(run, start, end);
    if (record) this.digester.add(record, base + start);
    return end;
  }

  /** False for any line but an ordinary response. */
  private addResponse(line: string, offset: number): boolean {
    const skimmed = skim(line);
    if (!skimmed || !IS_RESPONSE.test(skimmed.record)) return false;
    // Half of all responses' lines only repeat the id and usage of the line before.
    if (skimmed.message === this.lastMessage) return true;
    const { timestamp, isSidechain, agentId } = objectOf(skimmed.record);
    const call = readCall(objectOf(skimmed.message), undefined, asTime(timestamp));
    if (!call || inputOf(call) + call.output === 0) return false;
    this.digester.addCall(call, offset, agentOf(isSidechain === true, asText(agentId)));
    this.lastMessage = skimmed.message;
    return true;
  }
}
