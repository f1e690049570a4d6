import { join } from 'node:path';
import { OUTPUT } from '../../support/build';
import { test as base } from '../../support/client-fixtures';
import { type Editor, type EditorOptions, launchEditor } from './launch';

/** The client tests' `test`, with `openEditor`. A failed test leaves a screenshot and logs in `test/.output/failed/`. */
export const test = base.extend<{ openEditor(options?: EditorOptions): Promise<Editor> }>({
  openEditor: async ({ scratch, task }, use) => {
    const editors: Editor[] = [];
    await use(async (options) => {
      const editor = await launchEditor(scratch, options);
      editors.push(editor);
      return editor;
    });
    for (const editor of editors) {
      try {
        if (task.result?.state !== 'fail' || editor.page.isClosed()) continue;
        const name = join('failed', task.name.replace(/\W+/g, '-').slice(0, 80));
        await editor.screenshot(name);
        editor.saveLogs(join(OUTPUT, name));
      } finally {
        await editor.close();
      }
    }
  },
});
