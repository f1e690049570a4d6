import { join } from 'node:path';
import { image } from '../../test/support/transcript';
import { functionName, serverLog, sourceCode, testOutput } from './content';
import type { Project } from './projects';
import type { Random } from './random';

export interface ToolCall {
  name: string;
  input: object;
  result: string | ReturnType<typeof image>[];
}

type Tool = (random: Random, project: Project) => ToolCall;

export const SCREEN = { width: 1440, height: 900 };
export const screenshot = () => image(SCREEN.width, SCREEN.height, 2000);

// Work returns to the first few files, which gives the repeated reads of a real conversation.
const somePath = (random: Random, { files }: Project) =>
  Object.keys(files)[random.size(1, Object.keys(files).length) - 1];

const read: Tool = (random, project) => {
  const path = somePath(random, project);
  const numbered = project.files[path].split('\n').map((line, index) => `${index + 1}\t${line}`);
  return { name: 'Read', input: { file_path: join(project.folder, path) }, result: numbered.join('\n') };
};

const grep: Tool = (random, { files, nouns }) => {
  const pattern = functionName(random, nouns);
  const hits = Object.entries(files).flatMap(([path, content]) =>
    content.split('\n').flatMap((line, index) => (line.includes(pattern) ? [`${path}:${index + 1}:${line}`] : [])),
  );
  return { name: 'Grep', input: { pattern, output_mode: 'content' }, result: hits.join('\n') || 'No matches found' };
};

const edit: Tool = (random, project) => {
  const file_path = join(project.folder, somePath(random, project));
  const [old_string, new_string] = [1, random.size(1, 6)].map((count) => sourceCode(random, project.nouns, count));
  return { name: 'Edit', input: { file_path, old_string, new_string }, result: `Updated ${file_path}.` };
};

const runTests: Tool = (random, { nouns }) => ({
  name: 'Bash',
  input: { command: `npm test -- ${random.pick(nouns)}`, description: 'Run the tests' },
  result: testOutput(random, nouns, random.size(4, 160)),
});

const readLog: Tool = (random, { nouns }) => {
  const count = random.between(120, 400);
  const input = { command: `tail -n ${count} logs/server.log`, description: 'Read the server log' };
  return { name: 'Bash', input, result: serverLog(random, nouns, count) };
};

const lookAtPage: Tool = () => ({ name: 'mcp__browser__screenshot', input: {}, result: [screenshot()] });

export const SEARCHING = [read, read, grep];
export const WORKING = [
  ...SEARCHING,
  ...SEARCHING,
  edit,
  edit,
  edit,
  edit,
  edit,
  runTests,
  runTests,
  runTests,
  lookAtPage,
];
export const DEBUGGING = [...WORKING, readLog];
