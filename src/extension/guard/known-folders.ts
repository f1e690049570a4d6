import { asTexts } from '../../core/transcript/json';
import { readJsonFile } from '../../sessions/disk';

/** The uninstall script cannot read the editor's settings, so config folders with a guard are noted beside it. */
export const KNOWN_FOLDERS_FILE = 'guard-folders.json';

export const knownFolders = (file: string): string[] => asTexts(readJsonFile(file).folders);
