// Addresses hold the names that someone has looked at, so the tab's history belongs to one sign-in.
// Each entry is stamped with that sign-in, and with how many entries of this page lie before it.

const BLANK = '#/';
const STEP_LIMIT = 3000;

let depth = -1;
let lastAddress;

/** Where to go once the browser has returned to the page's first entry. */
let onward;

const owner = () => sessionStorage.getItem('owner');

/** Whether this address was visited by someone who was signed in. A shared link was not. */
export const isOwned = () => Boolean(history.state?.owner);

/** Call on reaching an entry, before reading its address. */
export function arrive() {
  if (onward) {
    history.replaceState({ depth: 0 }, '', BLANK);
    // A new entry drops all that lay ahead.
    history.pushState({ depth: 1 }, '', onward);
  }
  onward = undefined;
  // A link to the address that is shown replaces its entry, and may drop its stamp.
  depth = history.state?.depth ?? (location.href === lastAddress ? depth : depth + 1);
  // This catches the entries that `forget` could not reach, such as those before another site's.
  if (isOwned() && history.state.owner !== owner()) history.replaceState({ depth }, '', BLANK);
  else history.replaceState({ depth, owner: history.state?.owner }, '');
  lastAddress = location.href;
}

/** Marks this entry as visited by whoever is signed in. */
export function claim() {
  if (!owner()) sessionStorage.setItem('owner', Math.random());
  if (!onward && !isOwned()) history.replaceState({ depth, owner: owner() }, '');
}

/** Removes this page's entries from the tab's history, and stays at one address. */
export function forget(kept = BLANK) {
  const hadOwner = isOwned();
  sessionStorage.removeItem('owner');
  history.replaceState({ depth }, '', kept);
  lastAddress = location.href;
  // Browsers keep only the last fifty entries, and ignore a step to one that is gone.
  const steps = Math.min(depth, window.navigation?.currentEntry?.index ?? history.length - 1);
  if (steps > 0) {
    onward = kept;
    history.go(-steps);
    setTimeout(() => (onward = undefined), STEP_LIMIT);
  } else if (hadOwner) {
    history.pushState({ depth: ++depth }, '', kept);
  }
}

/** Whether the browser is on its way back, after `forget`. */
export const isForgetting = () => Boolean(onward);
