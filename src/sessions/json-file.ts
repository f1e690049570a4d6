import { asObject, type JsonObject } from '../core/transcript/json';
import { readBytes, withFile } from './tail';

const MAX_BYTES = 2 ** 22;

/** A small file that another program writes. One that is missing, half written or oversized reads as empty. */
export function readJsonFile(path: string, parse: (text: string) => unknown = JSON.parse): JsonObject {
  try {
    const bytes = withFile(path, (descriptor, size) => readBytes(descriptor, 0, size > MAX_BYTES ? 0 : size));
    return asObject(parse(new TextDecoder().decode(bytes)));
  } catch {
    return {};
  }
}
