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

/** Replaces what a container holds, and keeps the keyboard's place in it. */
export function swap(container, ...children) {
  const stops = () => [...container.querySelectorAll('a[href], button, input, select, [tabindex]')];
  const place = stops().indexOf(document.activeElement);
  container.replaceChildren(...present(children));
  if (place >= 0) (stops()[place] ?? stops().at(-1))?.focus({ preventScroll: true });
}
