import { rm } from 'node:fs/promises';
import { build } from 'esbuild';

const common = { bundle: true, minify: true, outdir: 'dist', logLevel: 'warning' };
// jsonc-parser's CommonJS entry requires its parts at run time, which a bundle cannot follow.
const node = { ...common, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

const targets = [
  { ...node, entryPoints: { extension: 'src/extension/main.ts' }, external: ['vscode'] },
  { ...node, entryPoints: { engine: 'src/sessions/engine.ts' } },
  { ...node, entryPoints: { cli: 'src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } },
  { ...node, entryPoints: { 'scan-worker': 'src/sessions/history/scan-worker.ts' } },
];

await rm('dist', { recursive: true, force: true });
await Promise.all(targets.map(build));
