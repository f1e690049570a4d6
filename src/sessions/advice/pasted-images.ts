import { existsSync, type FSWatcher, statSync, watch } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { PastedImage } from '../../core/advice/types';
import { attempt } from '../../core/attempt';
import { imageSizeOf } from '../../core/tokens/images';
import { namesIn, readBytes, withFile } from '../disk';
import { sessionIdOf } from '../files';

/** A JPEG states its size after its metadata. */
const HEADER_BYTES = 256 * 1024;
/** Lets the client finish writing a file, and joins the events of one paste. */
const SETTLE_MS = 25;

/** Where the client saves an image when it is pasted into the conversation with this transcript. */
export function pasteFolderOf(transcript: string, env = process.env): string {
  const user = process.getuid ? `claude-${process.getuid()}` : 'claude';
  const temporary = env.CLAUDE_CODE_TMPDIR || (process.platform === 'darwin' ? '/tmp' : tmpdir());
  return join(temporary, user, basename(dirname(transcript)), sessionIdOf(transcript), 'images');
}

function readImage(path: string, since: number): PastedImage | undefined {
  const { mtimeMs: at, size: bytes } = statSync(path);
  if (at <= since || !bytes) return undefined;
  return { at, bytes, size: imageSizeOf(withFile(path, (descriptor) => readBytes(descriptor, 0, HEADER_BYTES))) };
}

/**
 * Follows one conversation's folder of pasted images. The folder and three above it are made by the first paste, so
 * the nearest one that exists is watched, and only for the next name on the way down. chokidar would list and watch
 * every entry of the temporary folder to do that.
 */
export class PastedImages {
  images: PastedImage[] = [];
  private watcher: FSWatcher | undefined;
  private timer: NodeJS.Timeout | undefined;

  /** Files from before `since` are not read: the client keeps those that were sent or deleted too. */
  constructor(
    readonly folder: string,
    private readonly since: number,
    private readonly onChange: () => void,
  ) {
    this.rescan();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.watcher?.close();
  }

  private rescan(): void {
    this.timer = undefined;
    this.watcher?.close();
    const nearest = this.nearestFolder();
    const [next] = relative(nearest, this.folder).split(sep);
    try {
      this.watcher = watch(nearest, { persistent: false }, (_, name) => {
        if (!next || !name || name === next || name === basename(nearest)) this.rescanSoon();
      }).on('error', () => this.rescanSoon());
    } catch {
      // A folder that cannot be watched costs the paste warning only.
    }
    if (this.nearestFolder() !== nearest) this.rescanSoon();
    this.images = namesIn(this.folder).flatMap(
      (name) => attempt(() => readImage(join(this.folder, name), this.since)) ?? [],
    );
  }

  private nearestFolder(): string {
    let folder = this.folder;
    while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
    return folder;
  }

  private rescanSoon(): void {
    this.timer ??= setTimeout(() => {
      this.rescan();
      this.onChange();
    }, SETTLE_MS);
  }
}
