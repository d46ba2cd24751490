import './styles/tokens.css';
import './styles/base.css';
import './ui/ui.css';
import { render } from 'preact';
import { configure } from '../lib/index.ts';
import { keepOffline } from './offline/updates.ts';
import { App } from './shell/app.tsx';
import { followHistory } from './shell/route.ts';
import { readShelf, rememberWork } from './storage/shelf.ts';
import { sweepScratch } from './storage/sinks.ts';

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
void readShelf();
void sweepScratch();
render(<App />, document.body);
