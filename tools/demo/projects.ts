import { join } from 'node:path';
import { sourceCode } from './content';
import type { Random } from './random';

export interface Project {
  folder: string;
  nouns: string[];
  titles: string[];
  /** Contents by relative path. */
  files: Record<string, string>;
}

/** The first is the workspace that the demo opens. */
const PROJECTS = [
  {
    name: 'Demo storefront',
    nouns: ['cart', 'coupon', 'order', 'address', 'payment', 'product', 'shipment'],
    titles: ['Speed up product search', 'Fix coupon rounding', 'Add guest checkout', 'Validate postal addresses'],
  },
  {
    name: 'Demo billing',
    nouns: ['invoice', 'refund', 'account', 'plan', 'receipt', 'ledger'],
    titles: ['Retry failed webhooks', 'Prorate plan changes', 'Export invoices as CSV', 'Find the double refund'],
  },
  {
    name: 'Demo docs',
    nouns: ['page', 'sidebar', 'snippet', 'redirect', 'heading'],
    titles: ['Repair broken links', 'Add a dark theme', 'Version the API reference', 'Shorten the build'],
  },
];

export function createProjects(root: string, random: Random): Project[] {
  return PROJECTS.map(({ name, nouns, titles }) => {
    const paths = nouns.flatMap((noun) => [`src/${noun}/service.js`, `src/${noun}/view.js`, `test/${noun}.test.js`]);
    const files = Object.fromEntries(paths.map((path) => [path, sourceCode(random, nouns, random.size(16, 110))]));
    return { folder: join(root, name), nouns, titles, files };
  });
}
