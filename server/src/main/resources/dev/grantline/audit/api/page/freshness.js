// Says as of when the view is true, and lets the times on it age.
import { now } from './api.js';
import { h, part, update } from './dom.js';
import { freshness } from './live.js';
import { pill, time } from './parts.js';
import { ZONE, ago } from './words.js';

/** How long ago something was, kept up to date. Without a time, it is that of the view. */
export const age = (instant = '') => h('span', { 'data-age': instant });

export function showFreshness() {
  const { asOf, trouble, isLive, isOld } = freshness();
  const state = trouble ? pill('Not live', 'bad') : isLive ? pill('Live', 'good') : isOld && pill('Catching up', 'warn');
  update(part('#freshness'), asOf && ['As of ', time(asOf), ` ${ZONE} `], h('span', { role: 'status' }, state));
  document.body.classList.toggle('stale', Boolean(asOf) && !isLive);
  for (const element of document.querySelectorAll('[data-age]')) {
    update(element, ago(element.dataset.age || asOf, now()));
  }
  return trouble && asOf &&
    h('p', { class: 'notice bad' },
      h('strong', {}, 'This page has lost touch.'), ` ${trouble.message} What you see was true at `, time(asOf),
      '. The page keeps trying.');
}
