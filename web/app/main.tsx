import './styles/tokens.css';
import './styles/base.css';
import './ui/ui.css';
import { render } from 'preact';
import { configure } from '../lib/index.ts';
import { restoreBatch } from './batch/batch.ts';
import { loadModule } from './offline/module.ts';
import { keepOffline } from './offline/updates.ts';
import { App } from './shell/app.tsx';
import { followHistory, keepTitle } from './shell/route.ts';
import { keepClicksSteady } from './ui/steady-clicks.ts';
import { storeEveryChange } from './work/persistence.ts';

if (LIBRARY_FOLDER) {
  // The module loads while the user chooses a file. If that fails, each call tries again and reports the failure.
  const folder = LIBRARY_FOLDER;
  const preloaded = loadModule(folder);
  configure({
    worker: `${folder}compute.js`,
    filesWorker: `${folder}files.js`,
    module: () => preloaded.catch(() => loadModule(folder)),
  });
  // The service worker fetches every file, and would compete with the module's download.
  void preloaded.then(keepOffline, keepOffline);
}
followHistory();
keepTitle();
keepClicksSteady();
storeEveryChange();
void restoreBatch();
render(<App />, document.body);
