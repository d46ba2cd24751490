import './styles/tokens.css';
import './styles/base.css';
import './ui/ui.css';
import { signal } from '@preact/signals';
import { type FunctionComponent, render } from 'preact';

const Lab = signal<FunctionComponent>();
if (location.hash.startsWith('#lab')) Lab.value = (await import('./lab/index.tsx')).Lab;

render(<main class="page">{Lab.value && <Lab.value />}</main>, document.body);
