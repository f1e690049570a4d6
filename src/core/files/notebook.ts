import { NOTEBOOK_OUTPUT_CHARACTERS } from '../context/client-limits';
import { asList, asObject, asText, type JsonObject, leavesOf } from '../transcript/json';

/** A Jupyter notebook as Read gives it: sources, plain outputs and pictures, without the JSON around them. */
export interface Notebook {
  text: string;
  images: Uint8Array[];
  outputsLeftOut: boolean;
}

/** Read puts a hint of about this length in place of the outputs. */
const LEFT_OUT = "The outputs are left out, being too large. They can be had with: jq '.cells[0].outputs' notebook";

export const MAX_NOTEBOOK = { containers: 500_000, values: 5_000_000 };
const [COMMA, BRACKET, BRACE] = [0x2c, 0x5b, 0x7b];

/** Parsed JSON can take fifty times the memory of its text, so its punctuation is counted first. */
export function hasTooManyValues(json: Uint8Array): boolean {
  let [containers, values] = [0, 0];
  for (let at = 0; at < json.length; at++) {
    if (json[at] === COMMA) values++;
    else if (json[at] === BRACKET || json[at] === BRACE) containers++;
  }
  return containers > MAX_NOTEBOOK.containers || values > MAX_NOTEBOOK.values;
}

/** A notebook stores text whole or as a list of lines. */
const joined = (value: unknown): string => leavesOf(value).join('');

function outputOf(output: JsonObject): { text: string; base64: string } {
  const data = asObject(output.data);
  const error = leavesOf([output.ename, output.evalue, output.traceback]).join('\n');
  const base64 = joined(data['image/png'] ?? data['image/jpeg']).replace(/\s/g, '');
  return { text: joined(output.text ?? data['text/plain']) + error, base64 };
}

/** Nothing when the text is not a well-formed notebook. */
export function readNotebook(json: string): Notebook | undefined {
  try {
    const { cells } = asObject(JSON.parse(json));
    if (!Array.isArray(cells)) return undefined;
    const notebook: Notebook = { text: '', images: [], outputsLeftOut: false };
    for (const [index, cell] of cells.map(asObject).entries()) {
      const id = `id="${asText(cell.id) ?? `cell-${index}`}"`;
      const type = cell.cell_type === 'code' ? '' : `<cell_type>${asText(cell.cell_type)}</cell_type>`;
      notebook.text += `<cell ${id}>${type}${joined(cell.source)}</cell ${id}>\n`;
      const outputs = asList(cell.outputs).map(asObject).map(outputOf);
      const size = outputs.reduce((sum, { text, base64 }) => sum + text.length + base64.length, 0);
      const isLeftOut = size > NOTEBOOK_OUTPUT_CHARACTERS;
      notebook.outputsLeftOut ||= isLeftOut;
      for (const { text, base64 } of isLeftOut ? [{ text: LEFT_OUT, base64: '' }] : outputs) {
        notebook.text += `\n${text}\n`;
        if (base64) notebook.images.push(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));
      }
    }
    return notebook;
  } catch {
    return undefined;
  }
}
