import { session } from './api.js';
import { h } from './dom.js';

export const title = 'Sign in';
export const lead = 'Your cluster says who you are. You see the namespaces where you may list ReferenceGrants.';

export function form(refusal, done) {
  function onsubmit(event) {
    event.preventDefault();
    const { token, cluster } = event.target.elements;
    session.open(token.value.trim(), cluster.value.trim());
    done();
  }
  return h('form', { class: 'panel sign-in', onsubmit },
    refusal && h('p', { class: 'notice bad', role: 'alert' }, refusal),
    h('label', {},
      h('span', {}, 'Bearer token'),
      h('input', { name: 'token', type: 'password', required: true, autocomplete: 'off', pattern: '\\s*[!-~]+\\s*' }),
      h('small', {}, 'Your OIDC token, or one from ', h('code', {}, 'kubectl create token'), '. It is kept in this tab only.')),
    h('label', {},
      h('span', {}, 'Cluster'),
      h('input', { name: 'cluster', spellcheck: 'false' }),
      h('small', {}, 'Needed if this server has several. The token goes to no other.')),
    h('button', { class: 'primary' }, 'Sign in'));
}
