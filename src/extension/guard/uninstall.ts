import { dirname, join } from 'node:path';
import { configFolderOf } from '../../sessions/config-folder';
import { stopUsingGuard } from '../../sessions/guard/install';
import { editorAt } from '../../sessions/guard/users';
import { KNOWN_FOLDERS_FILE, knownFolders } from './known-folders';

// The editor runs this as `vscode:uninstall`, in plain Node, when it deletes the extension. An update does not run it.
const folders = new Set([configFolderOf(), ...knownFolders(join(__dirname, KNOWN_FOLDERS_FILE))]);
for (const folder of folders) stopUsingGuard(folder, editorAt(dirname(__dirname))).catch(console.error);
