import { spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CLI, setup } from '../../test/support/build';
import { createScratch, type Scratch } from '../../test/support/scratch';
import { turnAppender } from './chained';
import type { Kind } from './conversation';
import { chainedInput, HISTORY_SIZES, historyInput, MB, TRANSCRIPT_SIZES, transcriptInput } from './inputs';
import { alternate, type BenchRow, formatTime, printRows } from './timer';

/** The most that a run may take, as a share of the peer's time. */
type Targets = [withoutIndex: number, again: number];

const STATUS_TARGETS: Record<string, Targets> = { 'text 100000000': [1, 0.2] };
const CHAINED_TARGETS: Targets = [1, 0.2];
const REPORT_TARGETS: Record<string, Targets> = { usual: [1, 0.33], 'ten times usual': [0.5, 0.1] };
const CONTENT: Record<Kind, string> = { text: 'text-heavy', images: 'image-heavy' };

const formatSize = (bytes: number) => (bytes < 1000 * MB ? `${bytes / MB} MB` : `${bytes / 1000 / MB} GB`);

/** ccusage's native program, without the Node launcher. A copy, because its package leaves it to that to mark it executable. */
function installPeer(scratch: Scratch) {
  const name = process.platform === 'win32' ? 'ccusage.exe' : 'ccusage';
  const path = join(scratch.root, name);
  copyFileSync(createRequire(CLI).resolve(`@ccusage/ccusage-${process.platform}-${process.arch}/bin/${name}`), path);
  chmodSync(path, 0o755);
  return path;
}

class Race {
  private readonly peer: string;
  private readonly cache: string;

  constructor(private readonly scratch: Scratch) {
    this.peer = installPeer(scratch);
    this.cache = join(scratch.home, 'cache');
  }

  run(config: string, program: string, args: string[], input?: string) {
    const env = { ...this.scratch.env, CLAUDE_CONFIG_DIR: config, XDG_CACHE_HOME: this.cache };
    const { status, stderr } = spawnSync(program, args, {
      cwd: this.scratch.workspace,
      env,
      input,
      maxBuffer: 2 ** 30,
    });
    if (status !== 0) throw new Error(`${args.join(' ')} exited with ${status}: ${stderr}`);
  }

  ours = (config: string, args: string[]) => () => this.run(config, process.execPath, [CLI, ...args, '--json']);

  /** The peer, then ours without an index, then ours again, and again after `append` if there is one, in turns. */
  async against(
    work: string,
    config: string,
    args: string[],
    peer: { args: string[]; input?: string },
    targets?: Targets,
    append?: () => void,
  ): Promise<BenchRow[]> {
    const run = this.ours(config, args);
    const { peer: peerTime, ...times } = await alternate<string>({
      peer: { run: () => this.run(config, this.peer, [...peer.args, '--offline'], peer.input) },
      'first run': { before: () => rmSync(this.cache, { recursive: true, force: true }), run },
      again: { run },
      ...(append && { 'again, after an append of one turn': { before: append, run } }),
    });
    const name = peer.args.filter((arg) => !arg.startsWith('-')).join(' ');
    return Object.entries(times).map(([when, time], index) => {
      const target = targets?.[index ? 1 : 0];
      return {
        work: `${work}, ${when}`,
        measured: `${formatTime(time)} (${(time / peerTime).toFixed(2)} times)`,
        reference: `\`ccusage ${name}\`: ${formatTime(peerTime)}`,
        ...(target && { target: `${target} times or less`, met: time / peerTime <= target }),
      };
    });
  }

  report = (what: string, config: string, targets?: Targets) =>
    this.against(`\`report\`, ${what}`, config, ['report'], { args: ['claude', 'daily', '--json'] }, targets);

  status(what: string, transcript: ReturnType<typeof transcriptInput>, targets?: Targets, append?: () => void) {
    const { config, path, sessionId, cwd } = transcript;
    const model = { id: 'claude-opus-4-8', display_name: 'Opus' };
    const workspace = { current_dir: cwd, project_dir: cwd };
    const input = JSON.stringify({ session_id: sessionId, transcript_path: path, cwd, model, workspace });
    // With its cache, the peer repeats its last line for a second without reading anything.
    const peer = { args: ['statusline', '--no-cache'], input };
    return this.against(`\`status\`, ${what}`, config, ['status', path], peer, targets, append);
  }

  generatedStatus(bytes: number, kind: Kind) {
    const what = `${formatSize(bytes)} ${CONTENT[kind]}`;
    return this.status(what, transcriptInput({ bytes }, kind), STATUS_TARGETS[`${kind} ${bytes}`]);
  }

  async chainedStatus(realFolder: string, rewinds: boolean): Promise<BenchRow[]> {
    const bytes = TRANSCRIPT_SIZES['ten times usual'];
    const what = `${formatSize(bytes)} of real records${rewinds ? ' with an early rewind' : ''}`;
    const config = this.scratch.folder(rewinds ? 'chained-rewind' : 'chained');
    const transcript = chainedInput(config, realFolder, { bytes, rewinds });
    if (!transcript) return [{ work: `\`status\`, ${what}`, measured: 'The folder has too few records' }];
    return this.status(what, transcript, CHAINED_TARGETS, turnAppender(transcript.path));
  }

  /** A command that has no peer, on one transcript of each size. */
  async growth(command: string, kind: Kind): Promise<BenchRow> {
    const contenders = Object.entries(TRANSCRIPT_SIZES).map(([size, bytes]) => {
      const { config, path } = transcriptInput({ bytes }, kind);
      return [size, { run: this.ours(config, [command, path]) }];
    });
    const times = await alternate<string>(Object.fromEntries(contenders), 3);
    const growth = times['ten times usual'] / times.usual;
    return {
      work: `\`${command}\`, ${Object.values(TRANSCRIPT_SIZES).map(formatSize).join(' / ')} ${CONTENT[kind]}`,
      measured: `${Object.values(times).map(formatTime).join(' / ')} (last step ${growth.toFixed(1)} times)`,
      target: 'about 10 times or less',
      met: growth <= 11,
    };
  }
}

/** `realFolder` is a Claude Code config folder, which is only read. */
export async function run(realFolder?: string): Promise<BenchRow[]> {
  const scratch = createScratch();
  try {
    const race = new Race(scratch);
    const rows: BenchRow[] = [];
    for (const bytes of [...Object.values(TRANSCRIPT_SIZES), 1000 * MB])
      rows.push(...(await race.generatedStatus(bytes, 'text')));
    rows.push(...(await race.generatedStatus(TRANSCRIPT_SIZES['ten times usual'], 'images')));
    if (realFolder) {
      for (const rewinds of [false, true]) rows.push(...(await race.chainedStatus(realFolder, rewinds)));
      rows.push(...(await race.report('the real folder', resolve(realFolder), REPORT_TARGETS.usual)));
    }
    for (const [size, bytes] of Object.entries(HISTORY_SIZES)) {
      rows.push(...(await race.report(`${formatSize(bytes)} text-heavy`, historyInput(bytes), REPORT_TARGETS[size])));
    }
    rows.push(
      ...(await race.report(
        `${formatSize(HISTORY_SIZES.usual)} image-heavy`,
        historyInput(HISTORY_SIZES.usual, 'images'),
      )),
    );
    for (const command of ['explain', 'backtest']) {
      for (const kind of ['text', 'images'] as const) rows.push(await race.growth(command, kind));
    }
    return rows;
  } finally {
    scratch.dispose();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  setup();
  run(process.argv[2]).then(printRows);
}
