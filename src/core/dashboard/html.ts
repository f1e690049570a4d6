import type { PageOptions } from './host-messages';

export interface PageParts extends PageOptions {
  place: 'editor' | 'sidebar';
  language: string;
  /** The bundles' own text. Inline, they need no fetch, which on a remote machine delays the first paint. */
  script: string;
  style: string;
  nonce: string;
}

const attribute = (text: string): string => text.replace(/[&"<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** The policy allows the page's one script and its style sheet, and makes it an error to turn a string into markup. */
export function pageHtml({ place, language, bundle, script, style, nonce }: PageParts): string {
  const policy = [
    "default-src 'none'",
    `style-src 'nonce-${nonce}'`,
    `script-src 'nonce-${nonce}'`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  const options: PageOptions = { bundle };
  return `<!DOCTYPE html>
<html lang="${attribute(language)}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${attribute(policy.join('; '))}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Context Gauge</title>
<style nonce="${nonce}">${style}</style>
</head>
<body data-place="${place}">
<main id="dashboard"></main>
<script id="options" type="application/json">${JSON.stringify(options).replaceAll('<', '\\u003c')}</script>
<script nonce="${nonce}">${script}</script>
</body>
</html>`;
}
