import { createScratch } from '../../support/scratch';
import { findChromium } from './install';
import { installExtension, packageExtension } from './server';

/** Packages and installs the extension once. Every editor of the run starts from a copy of the result. */
export function setup() {
  findChromium();
  const scratch = createScratch();
  try {
    const vsix = process.env.CONTEXT_GAUGE_VSIX || packageExtension(scratch.root);
    installExtension({ folder: scratch.root, env: scratch.env }, vsix);
    process.env.CONTEXT_GAUGE_PROFILE = scratch.root;
    return () => {
      delete process.env.CONTEXT_GAUGE_PROFILE;
      scratch.dispose();
    };
  } catch (error) {
    scratch.dispose();
    throw error;
  }
}
