import { join } from 'node:path';
import envPaths from 'env-paths';

export function cacheFolder(): string {
  const { XDG_CACHE_HOME } = process.env;
  return XDG_CACHE_HOME ? join(XDG_CACHE_HOME, 'context-gauge') : envPaths('context-gauge', { suffix: '' }).cache;
}
