import { address, pick } from './address.js';
import { ask, get, now } from './api.js';
import { h, swap } from './dom.js';
import { keepLive } from './live.js';
import { actor, caveats, csv, empty, end, panel, pill } from './parts.js';
import { ago, count, number, stamp } from './words.js';

export const title = 'Fleet';
export const lead = 'How fresh each cluster is, what is refused there, and what was lately taken away.';
export const shares = [];

const LISTED = 8;

/** In the order shown, the worst first. */
const STATES = {
  Unknown: ['State unknown', 'bad'],
  Silent: ['Silent', 'bad'],
  Unbound: ['Unbound', 'warn'],
  Lagging: ['Lagging', 'warn'],
  InSync: ['In sync', 'good'],
  FileFed: ['Fed from files', 'plain'],
  Retired: ['Retired', 'plain'],
};

const figure = (label, value, tone) => h('div', { class: tone }, h('dt', {}, label), h('dd', {}, value));

function summary(clusters) {
  const watched = clusters.filter((it) => !['FileFed', 'Retired'].includes(it.state));
  const fresh = watched.filter((it) => it.inSync).length;
  const sum = (field) => clusters.reduce((total, it) => total + (it[field] ?? 0), 0);
  return h('dl', { class: 'figures' },
    figure('Clusters', number(clusters.length)),
    figure('In sync', `${fresh} of ${watched.length} watched`, fresh < watched.length && 'warn'),
    figure('Refused references', number(sum('refusedReferences')), sum('refusedReferences') > 0 && 'bad'),
    figure('Records behind', number(sum('lag'))));
}

const card = (it) =>
  h('a', { class: 'cluster', href: address('map', { cluster: it.cluster }) },
    h('div', {}, h('bdi', {}, it.cluster), pill(...STATES[it.state])),
    h('dl', {},
      figure('Last heard', it.lastHeard ? ago(it.lastHeard, now()) : 'never'),
      figure('Refused', number(it.refusedReferences), it.refusedReferences > 0 && 'bad'),
      figure('Unwritten', it.unwritten == null ? '–' : number(it.unwritten)),
      it.unreadable.total > 0 && figure('Unreadable', h('span', { title: it.unreadable.names.join('\n') }, number(it.unreadable.total)), 'warn')));

function cards(clusters) {
  const rank = (it) => Object.keys(STATES).indexOf(it.state === 'Lagging' ? 'InSync' : it.state);
  return clusters.length
    ? [summary(clusters), h('div', { class: 'clusters' }, [...clusters].sort((a, b) => rank(a) - rank(b)).map(card))]
    : h('div', { class: 'panel' }, empty('No cluster has been heard from.', 'Start a bridge, or ingest a dump.'));
}

const revoked = (it) =>
  h('li', {},
    h('div', {},
      h('a', { href: address('revocation', { id: it.id }) }, it.cause),
      pill(it.accesses ? `${count(it.accesses, 'access', 'accesses')} ended` : 'not in use', it.accesses ? 'bad' : 'plain')),
    h('p', {}, h('bdi', {}, it.cluster), ` · ${stamp(it.time)} · by `, actor(it)));

const refused = (it) =>
  h('li', {},
    h('div', {}, end(it.from, it.cluster)),
    h('p', {}, h('bdi', {}, it.cluster), ' · may not use ', end(it.to, it.cluster)));

async function lists(terms, signal) {
  const [revocations, refusals] = await Promise.all(
    ['revocations', 'refused'].map((route) => ask(route, { ...terms, limit: LISTED }, signal)));
  const list = (answer, item, none) =>
    answer.items.length ? h('ul', { class: 'feed' }, answer.items.map(item)) : none;
  return [
    h('div', { class: 'columns' },
      panel('Recent revocations', revocations.items.length > 0 && csv('revocations', terms),
        list(revocations, revoked, empty('No revocation on record.', 'One appears here as soon as a permission is taken away.'))),
      panel('Refused references', refusals.items.length > 0 && csv('refused', terms),
        list(refusals, refused, empty('Nothing is refused.', 'Every reference on record has its grant.')),
        refusals.next && h('p', { class: 'panel-foot' }, h('a', { href: address('object', terms) }, 'All refused references')))),
    caveats(refusals),
  ];
}

export async function load(given, signal, failed) {
  const terms = pick(given, 'cluster');
  const [pulse, top, bottom] = [h('p', { class: 'pulse', role: 'status' }), h('div'), h('div')];
  const drawn = new Map();

  // Drawing only what changed spares a reader's selection, and the server's time.
  async function redraw(part, state, draw) {
    if (drawn.get(part) !== JSON.stringify(state)) {
      swap(part, await draw());
      drawn.set(part, JSON.stringify(state));
    }
  }
  async function refresh() {
    const { items } = await get('status', terms, signal);
    const heard = items.map((it) => ({ ...it, lastHeard: it.lastHeard && ago(it.lastHeard, now()) }));
    await redraw(top, heard, () => cards(items));
    // An actor may be reported long after its change, so the lists are read now and then anyway.
    const standing = [items.map((it) => [it.sequence, it.lag, it.state]), Math.floor(now() / 30_000)];
    await redraw(bottom, standing, () => lists(terms, signal));
    await redraw(pulse, 'live', () => pill('Live', 'good'));
  }
  const stale = (failure) =>
    [401, 403].includes(failure.status)
      ? failed(failure)
      : redraw(pulse, failure.message, () => [failure.message, ' ', pill('Not live', 'bad')]);

  await refresh();
  keepLive(terms, signal, () => refresh().catch(stale));
  return [pulse, top, bottom];
}
