import { pick } from './address.js';
import { accessChanges, permissionChanges } from './changes.js';
import { choice, field, form, instant } from './controls.js';
import { h } from './dom.js';
import {
  actor, cautions, empty, listing, manifest, nothing, panel, pill, reference, row, rows, when,
} from './parts.js';
import { KINDS, path } from './words.js';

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
    choice('Kind', 'kind', kind, [...KINDS, 'ReferenceGrant']),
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

function explanation(it, answer, log) {
  const { at } = answer.terms;
  const hop = (step) =>
    row(
      step.permitted ? pill('Permitted', 'good') : pill('Refused', 'bad'),
      h('div', { class: 'hop', style: { paddingLeft: `${step.depth * 1.5}rem` } },
        reference(step, it.cluster, at), h('p', {}, step.finding), decision(step)));
  return [
    panel([h('span', { class: 'kind' }, it.object.kind), ' ', path(it.object)], h('bdi', { class: 'tag' }, it.cluster),
      !it.exists && empty('It is not in the log at this time.', decision(it) || 'Pick an instant when it existed.'),
      it.conditions.length > 0 && h('ul', { class: 'feed conditions' }, it.conditions.map(condition)),
      it.hops.length > 0 && rows(log.cut(`hops in ${it.cluster}`, LISTED, it.hops), ['Verdict', 'Reference'], hop),
      it.exists && !it.hops.length && nothing(answer, 'No reference from it or to it is on record.')),
    it.nearMisses.length > 0 &&
      panel('Near misses', [], h('ul', { class: 'feed' }, it.nearMisses.map((miss) => h('li', {}, miss)))),
    cautions(it.advice),
    it.fix && manifest('The grant that would fix it',
      'This is the smallest that permits what is refused. Whoever owns its namespace may apply it.', it.fix),
  ];
}

/** With no object chosen, the refused ones are the likeliest to need explaining. */
async function candidates(given, log) {
  const list = await log.list('refused', LISTED, 'refused', pick(given, 'cluster', 'namespace', 'kind', 'at'));
  return listing('Refused references', list, ['Reference', 'Cluster'],
    (it) => row(reference(it, it.cluster, given.at), h('bdi', {}, it.cluster)),
    'No refusal on record. Name any object above to see what it relies on.');
}

export async function load(given, log) {
  if (!given.object) return candidates(given, log);
  const terms = pick(given, 'cluster', 'namespace', 'object');
  const answer = await log.ask('explain', { ...terms, at: given.at });
  const { kind, name } = answer.items[0].object;
  const grant = { cluster: terms.cluster, grant: `${terms.namespace}/${name}` };
  const changes = kind === 'ReferenceGrant'
    ? [permissionChanges(grant, log), accessChanges(grant, log)]
    : [KINDS.includes(kind) && accessChanges({ ...terms, object: `${kind}/${terms.namespace}/${name}` }, log)];
  return [answer.items.map((it) => explanation(it, answer, log)), await Promise.all(changes)];
}
