import { ask } from './api.js';
import { h } from './dom.js';
import { actor, cappedTable, caveats, csv, empty, end, manifest, panel, reference, row, time } from './parts.js';
import { number } from './words.js';

export const title = 'Revocation';
export const lead = 'What one change to a grant took away. It stops new rollouts, and not by itself what is running.';

const fact = (label, value) => h('div', {}, h('dt', {}, label), h('dd', {}, value));

export async function load({ id }, signal) {
  const answer = await ask('revocation', { id }, signal);
  const [it] = answer.items;
  return [
    caveats(answer),
    panel(it.cause, h('bdi', { class: 'tag' }, it.cluster),
      h('dl', { class: 'facts' }, fact('When', time(it.time)), fact('By', actor(it)), fact('Id', h('code', {}, it.id))),
      cappedTable(['Permission lost', 'Held since'], it.permissions, (lost) => row(reference(lost), time(lost.since)))),
    panel(`Accesses ended (${number(it.affected.length)})`, it.affected.length > 0 && csv('revocation', { id }),
      it.affected.length
        ? cappedTable(['Reference', 'Held since'], it.affected, (lost) => row(reference(lost), time(lost.since)))
        : empty('Nothing that you can see relied on these permissions.')),
    it.workloads.length > 0 &&
      panel('Running workloads', [],
        cappedTable(['Target', 'Effect'], it.workloads, (load) => row(end(load.target, it.cluster), load.effect))),
    it.manifest && manifest('The grant as it was', 'Apply it to put the permissions back.', it.manifest),
  ];
}
