// Shows the view that the URL names, to one person at a time.
import { badge, lostRights, sees, withoutRights } from './account.js';
import { address, go, here, pick } from './address.js';
import { cancelRequests, session } from './api.js';
import { h, markFocus, part, swap, update } from './dom.js';
import * as fleet from './fleet.js';
import { showFreshness } from './freshness.js';
import { connect, disconnect, follow } from './live.js';
import * as map from './map.js';
import * as namespace from './namespace.js';
import * as object from './object.js';
import * as opening from './opening.js';
import { empty, failed } from './parts.js';
import { Reading } from './reading.js';
import * as revocation from './revocation.js';
import * as search from './search.js';
import * as signIn from './sign-in.js';
import * as timeline from './timeline.js';
import * as visits from './visits.js';

const TABS = new Map(Object.entries({ fleet, timeline, map, namespace, object }));
const VIEWS = new Map([...TABS, ...Object.entries({ revocation, opening, search })]);
const NO_VIEW = {
  title: 'No such view',
  lead: '',
  load: async () => empty('This address leads nowhere.', 'Choose a view above.'),
};

const content = part('#content');

let shown;
let caller;

/** Set while the sign-in form is shown. */
let signingIn;

/** Where someone was when their token ran out. Only they are taken back there. */
let interrupted;

/** What the caller has lost the right to see. It is said until they go elsewhere. */
let withdrawn;

function frame(view, terms) {
  document.title = `${view.title} · Grantline`;
  part('h1').textContent = view.title;
  part('#lead').textContent = view.lead;
  swap(part('nav'), !signingIn && [...TABS].map(([name, tab]) =>
    h('a', { href: address(name, pick(terms, ...tab.shares)), 'aria-current': tab === view && 'page' }, tab.title)));
  swap(part('#search'), !signingIn && search.box(view === search ? terms.text : ''));
  swap(part('#controls'), view.controls?.(terms));
  swap(part('#said'));
  if (shown && view !== shown) part('h1').focus();
  shown = view;
}

function showState() {
  update(part('#account'), session.isOpen() && [
    h('button', { type: 'button', onclick: signOut }, 'Sign out'),
    caller?.user && badge(caller),
  ]);
  update(part('#alerts'), showFreshness(),
    withdrawn && h('p', { class: 'notice bad' },
      h('strong', {}, 'Your rights have changed.'), ` You may no longer see ${withdrawn}, so those records are gone.`));
}

async function read(view, terms, reading) {
  const nodes = await view.load(terms, reading).catch(async (failure) => {
    if (failure.status !== 404) throw failure;
    // "Not in the log" is an empty answer too, so it comes with the log's gaps.
    await reading.ask('timeline', pick(terms, 'cluster'));
    return failed(failure);
  });
  return [reading.caveats(), nodes];
}

/** Nothing of the last address stays on the screen, since it would pass for this one's answer. */
function show() {
  if (signingIn) {
    frame(signIn, {});
    swap(content, signIn.form(signingIn.refusal, start));
    content.removeAttribute('aria-busy');
    part('#content input').focus();
  } else {
    const { view: name, terms } = here();
    const view = VIEWS.get(name) ?? NO_VIEW;
    const lengths = new Map();
    frame(view, terms);
    let refocus = markFocus(content);
    const draw = (nodes) => {
      update(content, nodes);
      content.removeAttribute('aria-busy');
      refocus?.();
      refocus = undefined;
    };
    swap(content, h('p', { class: 'loading', role: 'status' }, 'Reading the log…'));
    content.setAttribute('aria-busy', true);
    follow({
      read: (signal, pulse) => read(view, terms, new Reading(signal, pulse, lengths)),
      draw,
      fail: (failure) => draw(failed(failure)),
    });
  }
  showState();
}

function recognise(current) {
  const before = caller;
  const lost = before?.user && (before.user === current.user ? lostRights(before, current) : 'what the last user could');
  caller = current;
  if (lost) {
    const { view, terms } = here();
    const isStillTheirs = before.user === current.user && terms.namespace && sees(current, terms.namespace, terms.cluster);
    withdrawn = lost;
    cancelRequests();
    visits.forget(isStillTheirs ? location.hash : address(TABS.has(view) ? view : 'fleet'));
    show();
  } else if (interrupted?.user === current.user && interrupted?.cluster === session.cluster() && !location.hash.includes('?')) {
    go(interrupted.address);
  }
  interrupted = undefined;
  if (current.user) visits.claim();
}

function refuse(failure) {
  if (failure.status !== 401) return recognise(withoutRights(caller));
  const refusal = session.isOpen() && failure.message;
  if (caller) interrupted = { user: caller.user, cluster: session.cluster(), address: location.hash };
  leave(visits.isOwned() ? undefined : location.hash, refusal);
}

function signOut() {
  interrupted = undefined;
  leave();
}

/** Waits for no server. */
function leave(keptAddress, refusal) {
  disconnect();
  session.close();
  visits.forget(keptAddress);
  caller = withdrawn = undefined;
  signingIn = { refusal };
  show();
}

function start() {
  signingIn = undefined;
  connect({ caller: recognise, refusal: refuse, change: showState });
  show();
}

// Browsers send popstate for every move within the page, and `go` sends one to load a view again.
addEventListener('popstate', () => {
  if (!visits.isForgetting()) withdrawn = undefined;
  visits.arrive();
  if (caller?.user) visits.claim();
  show();
});

// The back-forward cache keeps a page as it was left, and someone else may come back to it.
addEventListener('pagehide', () => {
  disconnect();
  cancelRequests();
  caller = withdrawn = interrupted = undefined;
  ['nav', '#search', '#account', '#alerts', '#controls', '#content', '#said'].forEach((name) => swap(part(name)));
});
addEventListener('pageshow', () => {
  visits.arrive();
  start();
});

addEventListener('keydown', search.focusOnSlash);
setInterval(showState, 1000);
