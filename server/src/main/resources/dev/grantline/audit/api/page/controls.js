// The form above a view. Submitting it changes the URL, and nothing else.
import { amended, go } from './address.js';
import { h } from './dom.js';
import { ZONE, local } from './words.js';

const labelled = (label, input) => h('label', {}, h('span', {}, label), input);

export const field = (label, name, value, placeholder, required) =>
  labelled(label, h('input', { name, value, placeholder, required, spellcheck: 'false' }));

export function choice(label, name, value, options, none, wording = (option) => option) {
  const all = value && !options.includes(value) ? [value, ...options] : options;
  return labelled(label,
    h('select', { name },
      none && h('option', { value: '' }, none),
      all.map((option) => h('option', { value: option, selected: option === value }, wording(option)))));
}

/** An instant. The URL may also hold one that a picker cannot show, such as 2h. */
export function instant(at) {
  const picker = !at || /^\d{4}-.*Z$/.test(at) && !Number.isNaN(Date.parse(at));
  return labelled(`At (${ZONE})`,
    picker
      ? h('input', { name: 'at', type: 'datetime-local', step: 'any', value: at && local(at), max: '9999-12-31T23:59' })
      : h('input', { name: 'at', value: at }));
}

export function form(fields, { submit = 'Show', terms = (typed) => typed, extras } = {}) {
  function onsubmit(event) {
    event.preventDefault();
    const typed = {};
    for (const { name, type, value } of event.target.elements) {
      if (name) typed[name] = type === 'datetime-local' && value ? new Date(value).toISOString() : value.trim();
    }
    go(amended(terms(typed)));
  }
  return h('form', { class: 'controls', autocomplete: 'off', onsubmit }, fields, h('button', { class: 'primary' }, submit), extras);
}
