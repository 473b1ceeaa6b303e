import { h } from './dom.js';
import { actor, cautions, csv, end, facts, manifest, nothing, panel, reference, row, rows, when } from './parts.js';
import { number } from './words.js';

export const title = 'Revocation';
export const lead = 'What one change to a grant took away. It does not by itself stop what is already running.';

const LISTED = 50;

const held = (lost) => row(reference(lost), [h('span', { class: 'muted' }, 'began '), when(lost.since, lost.sinceNotBefore)]);

export async function load({ id }, log) {
  const answer = await log.ask('revocation', { id });
  const [it] = answer.items;
  return [
    panel(it.cause, h('bdi', { class: 'tag' }, it.cluster),
      facts({ When: when(it.time, it.notBefore), By: actor(it), Id: h('code', {}, it.id) }),
      rows(log.cut('permissions', LISTED, it.permissions), ['Permission lost', 'Held'], held)),
    panel(`Accesses ended (${number(it.affected.length)})`, csv(answer),
      it.affected.length
        ? rows(log.cut('accesses', LISTED, it.affected), ['Reference', 'Held'], held)
        : nothing(answer, 'Nothing that you can see relied on these permissions.')),
    it.workloads.length > 0 &&
      panel('Running workloads', [],
        rows(log.cut('workloads', LISTED, it.workloads), ['Target', 'Effect'], (load) => row(end(load.target, it.cluster), load.effect))),
    cautions(it.advice),
    it.manifest &&
      manifest('To give the access back', 'This permits what is still missing, and changes nothing else.', it.manifest),
  ];
}
