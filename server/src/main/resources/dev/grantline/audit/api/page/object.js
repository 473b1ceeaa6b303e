import { pick } from './address.js';
import { ask } from './api.js';
import { CHANGES_LISTED, changes } from './changes.js';
import { REFERRING, choice, field, form, instant } from './controls.js';
import { h } from './dom.js';
import {
  actor, cappedTable, cautions, caveats, csv, empty, manifest, pagedTable, panel, pill, reference, row, when,
} from './parts.js';
import { path } from './words.js';

export const title = 'Object';
export const lead = 'Why an object is in its state, and the grant that would fix it.';
export const shares = ['cluster', 'at'];

const LISTED = 50;
const TONES = { True: 'good', False: 'bad', Unknown: 'plain' };

export function controls(terms) {
  const [kind, name] = terms.object?.split('/') ?? [terms.kind];
  return form([
    field('Cluster', 'cluster', terms.cluster, 'all'),
    field('Namespace', 'namespace', terms.namespace, '', true),
    choice('Kind', 'kind', kind, [...REFERRING, 'ReferenceGrant']),
    field('Name', 'name', name, '', true),
    instant(terms.at),
  ], {
    submit: 'Explain',
    terms: (typed) => ({ ...pick(typed, 'cluster', 'namespace', 'at'), kind: '', object: `${typed.kind}/${typed.name}` }),
  });
}

const condition = (it) =>
  h('li', {}, h('div', {}, h('strong', {}, it.type), pill(`${it.status}: ${it.reason}`, TONES[it.status])), h('p', {}, it.message));

const decision = (it) =>
  it.cause && h('small', {}, when(it.changed, it.notBefore), `: ${it.cause}, by `, actor(it));

function explanation(it, at) {
  const hop = (step) =>
    row(
      step.permitted ? pill('Permitted', 'good') : pill('Refused', 'bad'),
      h('div', { class: 'hop', style: { paddingLeft: `${step.depth * 1.5}rem` } },
        reference(step, it.cluster, at), h('p', {}, step.finding), decision(step)));
  return [
    panel([h('span', { class: 'kind' }, it.object.kind), ' ', path(it.object)], h('bdi', { class: 'tag' }, it.cluster),
      !it.exists && empty('It is not in the log at this time.', decision(it) || 'Pick an instant when it existed.'),
      h('ul', { class: 'feed conditions' }, it.conditions.map(condition)),
      it.hops.length > 0 && cappedTable(['Verdict', 'Reference'], it.hops, hop),
      it.exists && !it.hops.length && empty('It refers to nothing, and nothing refers to it.')),
    it.nearMisses.length > 0 &&
      panel('Near misses', [], h('ul', { class: 'feed' }, it.nearMisses.map((miss) => h('li', {}, miss)))),
    cautions(it.advice),
    it.fix && manifest('The grant that would fix it',
      'This is the smallest that permits what is refused. Whoever owns its namespace may apply it.', it.fix),
  ];
}

/** With no object chosen, the refused ones are the likeliest to need explaining. */
async function candidates(given, signal) {
  const terms = pick(given, 'cluster', 'namespace', 'kind', 'at');
  const answer = await ask('refused', { ...terms, limit: LISTED }, signal);
  return [
    caveats(answer),
    panel('Refused references', answer.items.length > 0 && csv('refused', terms),
      answer.items.length
        ? pagedTable('refused', { ...terms, limit: LISTED }, answer, ['Reference', 'Cluster'],
            (it) => row(reference(it, it.cluster, terms.at), it.cluster))
        : empty('Nothing on record is refused.', 'Name any object above to see what it relies on.')),
  ];
}

export async function load(given, signal) {
  if (!given.object) return candidates(given, signal);
  const terms = pick(given, 'cluster', 'namespace', 'object');
  const answer = await ask('explain', { ...terms, at: given.at }, signal);
  const { kind, name } = answer.items[0].object;
  const about = kind === 'ReferenceGrant'
    ? { cluster: terms.cluster, grant: `${terms.namespace}/${name}` }
    : REFERRING.includes(kind) && terms;
  const history = about && (await ask('history', { ...about, limit: CHANGES_LISTED }, signal));
  return [caveats(answer), answer.items.map((it) => explanation(it, given.at)), history && changes(about, history)];
}
