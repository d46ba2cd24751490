import './styles/tokens.css';
import './styles/base.css';
import './ui/ui.css';
import { render } from 'preact';
import { configure } from '../lib/index.ts';
import { restoreBatch } from './batch/batch.ts';
import { keepOffline } from './offline/updates.ts';
import { App } from './shell/app.tsx';
import { followHistory, keepTitle } from './shell/route.ts';
import { keepClicksSteady } from './ui/steady-clicks.ts';
import { storeEveryChange } from './work/persistence.ts';

if (LIBRARY_FOLDER) {
  configure({
    worker: `${LIBRARY_FOLDER}compute.js`,
    filesWorker: `${LIBRARY_FOLDER}files.js`,
    module: `${LIBRARY_FOLDER}unblend.wasm`,
  });
  void keepOffline();
}
followHistory();
keepTitle();
keepClicksSteady();
storeEveryChange();
void restoreBatch();
render(<App />, document.body);
