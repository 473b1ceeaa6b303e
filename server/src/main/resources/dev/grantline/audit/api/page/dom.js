// Elements are built only here. A string always becomes a text node, and never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name === 'style') Object.assign(element.style, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const h = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export const part = (selector) => document.querySelector(selector);

const stops = (container) => [...container.querySelectorAll('a[href], button, input, select, [tabindex]')];

/** Returns a function that puts the keyboard back where it now is in a container, if it was lost. */
export function markFocus(container) {
  const place = stops(container).indexOf(document.activeElement);
  return () => {
    if (place < 0 || document.activeElement !== document.body) return;
    (stops(container)[place] ?? stops(container).at(-1))?.focus({ preventScroll: true });
  };
}

/** Replaces what a container holds. */
export function swap(container, ...children) {
  const refocus = markFocus(container);
  container.replaceChildren(...present(children));
  refocus();
}

/**
 * The same, but keeps the nodes that have not changed, and with them the reader's selection and
 * scrolling. So all that a listener depends on must show in its element's attributes or text.
 */
export function update(container, ...children) {
  const refocus = markFocus(container);
  merge(container, h('div', {}, children));
  refocus();
}

function merge(shown, fresh) {
  const [old, wanted] = [[...shown.childNodes], [...fresh.childNodes]];
  old.slice(wanted.length).forEach((node) => node.remove());
  wanted.forEach((node, i) => {
    if (!old[i]) shown.append(node);
    else if (old[i].cloneNode().isEqualNode(node.cloneNode())) merge(old[i], node);
    else old[i].replaceWith(node);
  });
}
