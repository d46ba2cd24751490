import './styles/tokens.css';
import './styles/base.css';
import './ui/ui.css';
import { render } from 'preact';
import { configure } from '../lib/index.ts';
import { keepOffline } from './offline/updates.ts';
import { App } from './shell/app.tsx';
import { followHistory } from './shell/route.ts';
import { readStoredLists, rememberWork } from './storage/recent-work.ts';
import { sweepScratch } from './storage/scratch-files.ts';

if (LIBRARY_FOLDER) {
  configure({
    worker: `${LIBRARY_FOLDER}compute.js`,
    filesWorker: `${LIBRARY_FOLDER}files.js`,
    module: `${LIBRARY_FOLDER}unblend.wasm`,
  });
  void keepOffline();
}
followHistory();
rememberWork();
void readStoredLists();
void sweepScratch();
render(<App />, document.body);
