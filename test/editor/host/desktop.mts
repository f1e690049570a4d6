import { setup as build, ROOT } from '../../support/build';
import { createScratch } from '../../support/scratch';
import { runSuite } from './run-suite';

build();
const scratch = createScratch();
const { DISPLAY, XAUTHORITY } = process.env;
await runSuite(scratch, { extension: ROOT, env: { DISPLAY, XAUTHORITY } }).finally(scratch.dispose);
