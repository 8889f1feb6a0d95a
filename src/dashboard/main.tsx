import { render } from 'preact';
import { App } from './app.js';
import { takeKeyFromAddress } from './connection/sign-in.js';

void takeKeyFromAddress();
addEventListener('hashchange', takeKeyFromAddress);
addEventListener('keydown', (event) => {
  const isTyping = event.target instanceof Element && event.target.matches('textarea, input:not([type="checkbox"])');
  if (event.key !== '/' || event.ctrlKey || event.metaKey || isTyping) return;
  event.preventDefault();
  document.querySelector<HTMLElement>('main input[type="search"], main input')?.focus();
});
render(<App />, document.body);
