// All that a view shows follows from the URL's fragment, so any view can be shared.

export const query = (terms) =>
  new URLSearchParams(Object.entries(terms).filter(([, value]) => value)).toString();

export function here() {
  const [, view, terms] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { view: view || 'fleet', terms: Object.fromEntries(new URLSearchParams(terms)) };
}

export const address = (view, terms = {}) => `#/${view}${query(terms) && '?'}${query(terms)}`;

/** This view, with some terms changed. */
export const amended = (changes) => address(here().view, { ...here().terms, ...changes });

/** Going to the address that is already shown loads it again. */
export function go(target) {
  if (target === location.hash) dispatchEvent(new Event('popstate'));
  else location.hash = target;
}

export const pick = (terms, ...names) => Object.fromEntries(names.map((name) => [name, terms[name]]));
