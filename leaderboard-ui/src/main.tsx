import { render } from 'preact';
import { App } from './app.tsx';
import { startKeeping } from './kept.ts';
import { followLinks } from './location.ts';

followLinks();
startKeeping();
render(<App />, document.getElementById('app') as HTMLElement);
