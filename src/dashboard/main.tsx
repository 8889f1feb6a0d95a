import { render } from 'preact';
import { App } from './app.js';
import { takeKeyFromAddress } from './connection/key.js';

takeKeyFromAddress();
addEventListener('hashchange', takeKeyFromAddress);
addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  document.querySelector<HTMLElement>('main input[type="search"], main input')?.focus();
});
render(<App />, document.body);
