import { ask } from './api.js';
import { h } from './dom.js';
import {
  actor, cappedTable, cautions, caveats, csv, empty, end, manifest, panel, reference, row, when,
} from './parts.js';
import { number } from './words.js';

export const title = 'Revocation';
export const lead = 'What one change to a grant took away. It stops new rollouts, and not by itself what is running.';

const fact = (label, value) => h('div', {}, h('dt', {}, label), h('dd', {}, value));

const held = (lost) => row(reference(lost), when(lost.since, lost.sinceNotBefore));

export async function load({ id }, signal) {
  const answer = await ask('revocation', { id }, signal);
  const [it] = answer.items;
  return [
    caveats(answer),
    panel(it.cause, h('bdi', { class: 'tag' }, it.cluster),
      h('dl', { class: 'facts' }, fact('When', when(it.time, it.notBefore)), fact('By', actor(it)), fact('Id', h('code', {}, it.id))),
      cappedTable(['Permission lost', 'Held since'], it.permissions, held)),
    panel(`Accesses ended (${number(it.affected.length)})`, it.affected.length > 0 && csv('revocation', { id }),
      it.affected.length
        ? cappedTable(['Reference', 'Held since'], it.affected, held)
        : empty('Nothing that you can see relied on these permissions.')),
    it.workloads.length > 0 &&
      panel('Running workloads', [],
        cappedTable(['Target', 'Effect'], it.workloads, (load) => row(end(load.target, it.cluster), load.effect))),
    cautions(it.advice),
    it.manifest &&
      manifest('To give the access back', 'This permits what is still missing, and changes nothing else.', it.manifest),
  ];
}
