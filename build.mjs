import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { build } from 'esbuild';

// The cache holds the program's own objects, so it is of use only to a build of the same source.
const sources = (await readdir('src', { recursive: true })).filter((name) => /\.(ts|json)$/.test(name)).sort();
const sourceHash = crc32((await Promise.all(sources.map((name) => readFile(`src/${name}`)))).join()).toString(16);

// `atomically` would take over the process's signals, to tidy up after asynchronous writes, which we never make.
const withoutSignals = { 'when-exit': 'data:text/javascript,export default () => {}' };

const common = { bundle: true, minify: true, outdir: 'dist', logLevel: 'warning', metafile: true };
// jsonc-parser's CommonJS entry requires its parts at run time, which a bundle cannot follow.
const node = {
  ...common,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  alias: withoutSignals,
  define: { 'process.env.SOURCE_HASH': `'${sourceHash}'` },
};

// The SDK is large and seldom needed, so it is a bundle of its own, which the others load when they must.
const withSdkApart = {
  alias: { ...withoutSignals, '@anthropic-ai/sdk': './anthropic-sdk.js' },
  external: ['./anthropic-sdk.js'],
};

// Each command is a bundle of its own, so that none pays for compiling the others. `require` is quicker than `import()`.
const cli = { ...node, ...withSdkApart, supported: { 'dynamic-import': false } };
const commands = ['status', 'report', 'explain', 'estimate', 'backtest', 'guard'];
const commandsApart = {
  name: 'commands-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: new RegExp(`^\\./(${commands.join('|')})$`) }, ({ kind, path }) =>
      kind === 'dynamic-import' ? { path: `./cli-${path.slice(2)}.js`, external: true } : undefined,
    ),
};

const targets = [
  { ...node, entryPoints: { extension: 'src/extension/main.ts' }, external: ['vscode'] },
  { ...node, entryPoints: { 'habits-worker': 'src/sessions/advice/habits-worker.ts' } },
  { ...node, entryPoints: { engine: 'src/sessions/engine.ts' } },
  { ...cli, entryPoints: { cli: 'src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' }, plugins: [commandsApart] },
  { ...cli, entryPoints: Object.fromEntries(commands.map((name) => [`cli-${name}`, `src/cli/${name}.ts`])) },
  { ...node, entryPoints: { 'scan-worker': 'src/sessions/history/scan-worker.ts' } },
  { ...node, entryPoints: { uninstall: 'src/extension/guard/uninstall.ts' } },
  // Not minified: it runs inside Claude Code, so people should be able to read it.
  { ...common, minify: false, format: 'esm', entryPoints: { 'guard/hooks/register': 'src/guard/hooks/register.ts' } },
  { ...node, ...withSdkApart, entryPoints: { estimate: 'src/sessions/estimate/worker.ts' } },
  { ...node, entryPoints: { 'anthropic-sdk': '@anthropic-ai/sdk' } },
  { ...node, entryPoints: { 'dashboard-worker': 'src/sessions/dashboard/worker.ts' } },
  { ...common, entryPoints: { webview: 'src/webview/main.tsx' } },
  { ...common, entryPoints: { webview: 'media/dashboard.css' } },
];

async function copyGuardFiles() {
  await cp('src/guard', 'dist/guard', { recursive: true, filter: (path) => !path.endsWith('.ts') });
  const path = 'dist/guard/.claude-plugin/plugin.json';
  const [manifest, { version }] = [JSON.parse(await readFile(path)), JSON.parse(await readFile('package.json'))];
  await writeFile(path, JSON.stringify({ ...manifest, version }, null, 2));
}

/** The licences of the bundled libraries ask that their text goes with every copy. */
async function writeNotices(results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = [...folders].sort().map(async (folder) => {
    const { name, license } = JSON.parse(await readFile(`${folder}/package.json`));
    const file = (await readdir(folder)).find((entry) => /^licen[sc]e/i.test(entry));
    return `=== ${name} (${license})\n\n${file ? await readFile(`${folder}/${file}`) : ''}`;
  });
  await writeFile('dist/NOTICES.txt', (await Promise.all(notices)).join('\n'));
}

await rm('dist', { recursive: true, force: true });
await writeNotices(await Promise.all(targets.map(build)));
await copyGuardFiles();
