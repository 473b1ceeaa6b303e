import { address, pick } from './address.js';
import { choice, field, form } from './controls.js';
import { h } from './dom.js';
import { age } from './freshness.js';
import { actor, csv, empty, end, nothing, panel, pill, row, rows, when } from './parts.js';
import { expiring } from './permissions.js';
import { count, number } from './words.js';

export const title = 'Fleet';
export const lead = 'How fresh each cluster is, what is refused there, and what was lately taken away.';
export const shares = [];

const CARDS = 9;
const LISTED = 8;

const STATES = {
  Unknown: ['State unknown', 'bad'],
  Silent: ['Silent', 'bad'],
  Unbound: ['Unbound', 'warn'],
  Lagging: ['Lagging', 'warn'],
  InSync: ['In sync', 'good'],
  FileFed: ['Fed from files', 'plain'],
  Retired: ['Retired', 'plain'],
};

export const controls = (terms) =>
  form([
    field('Cluster', 'match', terms.match ?? terms.cluster, 'part of a name'),
    choice('State', 'health', terms.health, Object.keys(STATES), 'any', (state) => STATES[state]?.[0] ?? state),
  ], { terms: (typed) => ({ ...typed, cluster: '' }) });

const figure = (label, value, tone) => h('div', { class: tone }, h('dt', {}, label), h('dd', {}, value));

/** That a cluster is being heard is known only while the page itself is live. */
const whileLive = (live, stale) => [h('span', { class: 'if-live' }, live), h('span', { class: 'if-stale' }, stale)];

function summary({ states, refusedReferences, lag }) {
  const { InSync = 0, FileFed = 0, Retired = 0 } = states;
  const total = Object.values(states).reduce((sum, clusters) => sum + clusters, 0);
  const watched = total - FileFed - Retired;
  return h('dl', { class: 'figures' },
    figure('Clusters', number(total)),
    figure('In sync', whileLive(`${number(InSync)} of ${number(watched)}`, 'Not known'), InSync < watched && 'warn'),
    figure('Refused references', number(refusedReferences), refusedReferences > 0 && 'bad'),
    figure('Records behind', number(lag)));
}

function card(it) {
  const isHeard = ['InSync', 'Lagging'].includes(it.state);
  const state = pill(...STATES[it.state]);
  return h('a', { class: 'cluster', href: address('map', { cluster: it.cluster }) },
    h('div', {}, h('bdi', {}, it.cluster), isHeard ? whileLive(state, pill('Not known', 'plain')) : state),
    h('dl', {},
      figure('Last heard', isHeard ? age() : it.lastHeard ? age(it.lastHeard) : 'never'),
      figure('Refused', number(it.refusedReferences), it.refusedReferences > 0 && 'bad'),
      figure('Unwritten', it.unwritten == null ? '–' : number(it.unwritten)),
      it.unreadable.total > 0 && figure('Unreadable', h('span', { title: it.unreadable.names.join('\n') }, number(it.unreadable.total)), 'warn')));
}

function cards({ items, matching, states }, log) {
  if (!items.length) {
    return h('div', { class: 'panel' }, Object.keys(states).length
      ? empty('No cluster matches.', 'Try fewer filters.')
      : empty('No cluster has been heard from.', 'Start a bridge, or ingest a dump.'));
  }
  return h('div', {},
    h('div', { class: 'clusters' }, items.map(card)),
    matching > items.length && h('div', { class: 'rest' },
      `The ${number(items.length)} that most need attention, of ${count(matching, 'cluster')}.`, log.more('clusters', CARDS)));
}

const held = (templates, log) =>
  h('div', {}, templates.length > 0 &&
    panel('Templates that are held', [],
      rows(log.cut('held', LISTED, templates), ['Reason', 'GrantTemplate', 'What to do'], (it) =>
        row(pill(it.reason, 'warn'), [h('bdi', { class: 'end' }, it.name), h('small', {}, h('bdi', {}, it.cluster))], it.message))));

const revoked = (it) =>
  h('li', {},
    h('div', {},
      h('a', { href: address('revocation', { id: it.id }) }, it.cause),
      pill(it.accesses ? `${count(it.accesses, 'access', 'accesses')} ended` : 'not in use', it.accesses ? 'bad' : 'plain')),
    h('p', {}, h('bdi', {}, it.cluster), ' · ', when(it.time, it.notBefore), ' · by ', actor(it)));

const refused = (it) =>
  h('li', {},
    h('div', {}, end(it.from, it.cluster)),
    h('p', {}, h('bdi', {}, it.cluster), ' · may not use ', end(it.to, it.cluster)));

const feed = (heading, list, item, ...none) =>
  panel(heading, csv(list), list.items.length ? h('ul', { class: 'feed' }, list.items.map(item)) : nothing(list, ...none), list.more);

export async function load(given, log) {
  const overview = await log.get('fleet', { ...pick(given, 'cluster', 'match', 'health'), limit: log.length('clusters', CARDS) });
  // The lists follow the filter as long as its clusters are few enough to name.
  const isNarrowed = (given.cluster || given.match || given.health) && overview.matching > 0 && overview.matching <= CARDS;
  const terms = { cluster: isNarrowed && overview.items.map((it) => it.cluster).join() };
  const scope = (given.match || given.health) && !isNarrowed ? ' in all clusters' : '';
  const [revocations, refusals, expiries] = await Promise.all([
    log.list('revocations', LISTED, 'revocations', terms),
    log.list('refused', LISTED, 'refused', terms),
    expiring(terms, log),
  ]);
  return [
    summary(overview),
    cards(overview, log),
    held(overview.heldTemplates, log),
    expiries,
    h('div', { class: 'columns' },
      feed(`Recent revocations${scope}`, revocations, revoked, 'No revocation on record.', 'One appears here as soon as a permission is taken away.'),
      feed(`Refused references${scope}`, refusals, refused, 'No refusal on record.', 'Every reference has its grant.')),
  ];
}
