import { session } from './api.js';
import { h } from './dom.js';

export const title = 'Sign in';
export const lead = 'Your cluster says who you are. You see the namespaces where you may list ReferenceGrants.';

/** People paste a token with its header, in quotes, or wrapped by a terminal. */
const bare = (pasted) => pasted.replace(/["']/g, '').replace(/^\s*(authorization:\s*)?(bearer\s)?/i, '').replace(/\s/g, '');

function check({ target }) {
  target.setCustomValidity(/^[!-~]+$/.test(bare(target.value)) ? '' : 'A token has only ASCII letters, digits and punctuation.');
}

export function form(refusal, done) {
  function onsubmit(event) {
    event.preventDefault();
    const { token, cluster } = event.target.elements;
    session.open(bare(token.value), cluster.value.trim());
    done();
  }
  return h('form', { class: 'panel sign-in', autocomplete: 'off', onsubmit },
    refusal && h('p', { class: 'notice bad', role: 'alert' }, refusal),
    h('label', {},
      h('span', {}, 'Bearer token'),
      h('input', { name: 'token', type: 'password', required: true, autocomplete: 'off', oninput: check }),
      h('small', {}, 'Your OIDC token, or one from ', h('code', {}, 'kubectl create token'), '. It is kept in this tab only.')),
    h('label', {},
      h('span', {}, 'Cluster'),
      h('input', { name: 'cluster', spellcheck: 'false' }),
      h('small', {}, 'Needed if this server has several. The token goes to no other.')),
    h('button', { class: 'primary' }, 'Sign in'));
}
