// The search box, and the view of what it found.
import { address, go } from './address.js';
import { h, part } from './dom.js';
import { namespaceLink, nothing, objectLink, panel, pill, row, table } from './parts.js';
import { path } from './words.js';

export const title = 'Search';
export const lead = 'Clusters, namespaces, objects and grants that the log has ever held, and alerts by their id.';

export function box(text) {
  function onsubmit(event) {
    event.preventDefault();
    go(address('search', { text: event.target.elements.text.value.trim() }));
  }
  return h('form', { role: 'search', autocomplete: 'off', onsubmit },
    h('input', {
      name: 'text', type: 'search', value: text, required: true, spellcheck: 'false',
      placeholder: 'Search  /', 'aria-label': 'Search', 'aria-keyshortcuts': '/',
    }));
}

export function focusOnSlash(event) {
  if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target.matches('input, select')) return;
  event.preventDefault();
  part('#search input')?.focus();
}

function link({ type, cluster, namespace, object, id, time, sequence }) {
  const to = (view, terms, text) => h('a', { class: 'end', href: address(view, terms) }, h('bdi', {}, text));
  switch (type) {
    case 'Cluster': return to('fleet', { cluster }, cluster);
    case 'Namespace': return namespaceLink(namespace, cluster);
    case 'Revocation': return to('revocation', { id }, path(object));
    case 'Opening': return to('opening', { cluster, grant: path(object), time, sequence }, path(object));
    default: return objectLink(object, cluster);
  }
}

export async function load({ text }, log) {
  const answer = text ? await log.ask('search', { text }) : { items: [], gaps: [] };
  return panel('Best matches', [],
    answer.items.length
      ? table(['Type', 'Name', 'Cluster'], answer.items.map((hit) => row(pill(hit.type, 'plain'), link(hit), h('bdi', {}, hit.cluster))))
      : nothing(answer, 'Nothing that you may see matches.', "Type a part of a name, NAMESPACE/NAME, or an alert's whole id."));
}
