import { deflateSync } from 'node:zlib';

const latin1 = (text: string) => Buffer.from(text, 'latin1');

export const pdfObject = (number: number, body: string) => latin1(`${number} 0 obj\n${body}\nendobj\n`);

export const pdfStream = (number: number, entries: string, data: Buffer) =>
  Buffer.concat([
    latin1(`${number} 0 obj\n<<${entries}/Length ${data.length}>>\nstream\r\n`),
    data,
    latin1('\nendstream\nendobj\n'),
  ]);

/** A catalog (object 1), a page tree (2) and its pages, by object number. */
export function pageTree(pages: number): [number, string][] {
  const numbers = Array.from({ length: pages }, (_, index) => index + 10);
  return [
    [1, '<</Type/Catalog/Pages 2 0 R>>'],
    [2, `<</Type/Pages/Kids[${numbers.map((number) => `${number} 0 R`).join(' ')}]/Count ${pages}>>`],
    ...numbers.map((number): [number, string] => [number, '<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]>>']),
  ];
}

export function objectStream(number: number, objects: [number, string][]) {
  let index = '';
  let bodies = '';
  for (const [inner, body] of objects) {
    index += `${inner} ${bodies.length} `;
    bodies += `${body}\n`;
  }
  const entries = `/Type/ObjStm/N ${objects.length}/First ${index.length}/Filter/FlateDecode`;
  return pdfStream(number, entries, deflateSync(latin1(index + bodies)));
}

export const PDF_TRAILER = latin1('trailer\n<</Root 1 0 R>>\nstartxref\n0\n%%EOF\n');

export const pdfOf = (...parts: Buffer[]) => Buffer.concat([latin1('%PDF-1.7\n%\xe2\xe3\xcf\xd3\n'), ...parts]);

export const plainPdf = (pages: number) => pdfOf(...pageTree(pages).map((entry) => pdfObject(...entry)), PDF_TRAILER);
