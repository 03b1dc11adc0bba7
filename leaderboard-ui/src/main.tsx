import { render } from 'preact';
import { App } from './app.tsx';
import { followLinks } from './location.ts';

followLinks();
render(<App />, document.getElementById('app') as HTMLElement);
