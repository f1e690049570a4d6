import { render } from 'preact';
import { App } from './app';
import { receive, send } from './host';

window.addEventListener('message', ({ data }) => receive(data));
send({ type: 'ready' });
render(<App />, document.getElementById('dashboard') as HTMLElement);
