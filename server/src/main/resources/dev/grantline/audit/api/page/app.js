// Shows the view that the URL names.
import { address, here, pick } from './address.js';
import { get, session } from './api.js';
import { h, swap } from './dom.js';
import * as fleet from './fleet.js';
import * as map from './map.js';
import * as object from './object.js';
import { empty } from './parts.js';
import * as revocation from './revocation.js';
import * as signIn from './sign-in.js';
import * as timeline from './timeline.js';
import { count } from './words.js';

const TABS = new Map(Object.entries({ fleet, timeline, map, object }));
const VIEWS = new Map([...TABS, ['revocation', revocation]]);
const LOST = {
  title: 'No such view',
  lead: '',
  load: async () => empty('This address leads nowhere.', 'Choose a view above.'),
};

const [nav, account, heading, lead, controls, content] =
  ['nav', '#account', 'h1', '#lead', '#controls', '#content'].map((part) => document.querySelector(part));

let shown;
let caller;
let running = new AbortController();

function frame(view, terms) {
  document.title = `${view.title} · Grantline`;
  heading.textContent = view.title;
  lead.textContent = view.lead;
  swap(nav, [...TABS].map(([name, tab]) =>
    h('a', {
      href: address(name, pick(terms, ...tab.shares)),
      'aria-current': tab === view && 'page',
    }, tab.title)));
  swap(controls, view.controls?.(terms));
  if (view !== shown) {
    swap(content, h('p', { class: 'loading', role: 'status' }, 'Reading the log…'));
    if (shown) heading.focus();
  }
  shown = view;
}

function showAccount() {
  const namespaces = Object.values(caller?.namespaces ?? {}).flat();
  const scope = caller?.fleet ? 'the whole fleet' : caller?.clusters.join(', ') || count(namespaces.length, 'namespace');
  function signOut() {
    session.close();
    caller = undefined;
    show();
  }
  swap(account, session.isOpen() && [
    caller?.user && h('span', { title: namespaces.join(', ') }, h('bdi', {}, caller.user), h('small', {}, `sees ${scope}`)),
    h('button', { type: 'button', onclick: signOut }, 'Sign out'),
  ]);
}

function fail(failure) {
  running.abort();
  if (failure.status === 401) {
    const why = session.isOpen() && failure.message;
    session.close();
    caller = undefined;
    frame(signIn, here().terms);
    swap(content, signIn.form(why, show));
    content.querySelector('input').focus();
  } else {
    const titles = { 400: 'That cannot be asked', 403: 'That is not yours to see', 404: 'Not in the log' };
    swap(content,
      h('div', { class: 'panel empty failure', role: 'alert' },
        h('strong', {}, titles[failure.status] ?? 'No answer'),
        h('p', {}, failure.message),
        h('button', { type: 'button', onclick: show }, 'Try again')));
  }
  showAccount();
  content.removeAttribute('aria-busy');
}

async function show() {
  running.abort();
  running = new AbortController();
  const { signal } = running;
  const { view: name, terms } = here();
  const view = VIEWS.get(name) ?? LOST;
  const failed = (failure) => signal.aborted || fail(failure);
  frame(view, terms);
  content.setAttribute('aria-busy', true);
  try {
    caller ??= await get('whoami', {}, signal);
    showAccount();
    const nodes = await view.load(terms, signal, failed);
    signal.throwIfAborted();
    swap(content, nodes);
    content.removeAttribute('aria-busy');
  } catch (failure) {
    failed(failure);
  }
}

addEventListener('hashchange', show);
show();
