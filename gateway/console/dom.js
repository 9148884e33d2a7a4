// Builds and updates elements. Nothing here parses markup, so a name can only ever be text.

/** @param {Content} content @returns {Node[]} */
function toNodes(content) {
  if (Array.isArray(content)) return content.flatMap(toNodes);
  if (!content) return [];
  return [typeof content === 'string' ? document.createTextNode(content) : content];
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | boolean | undefined>} attributes
 * @param {Content[]} content
 */
export function element(tag, attributes = {}, ...content) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) made.setAttribute(name, value === true ? '' : value);
  }
  made.append(...toNodes(content));
  return made;
}

/**
 * An element of index.html.
 * @param {string} selector
 */
export function fixture(selector) {
  const found = document.querySelector(selector);
  if (found instanceof HTMLElement) return found;
  throw new Error(`index.html has no ${selector}`);
}

/** @param {Node} node */
const identityOf = (node) => (node instanceof HTMLElement ? `${node.tagName} ${node.dataset.key}` : '');

/** @param {Node} shown @param {Node} wanted */
function update(shown, wanted) {
  if (!(shown instanceof HTMLElement && wanted instanceof HTMLElement)) {
    if (shown.nodeValue !== wanted.nodeValue) shown.nodeValue = wanted.nodeValue;
    return;
  }
  shown.onclick = wanted.onclick;
  for (const name of shown.getAttributeNames()) {
    // Whether a <details> is open is the reader's choice.
    if (name !== 'open' && !wanted.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    // The content security policy forbids setting the attribute.
    if (name === 'style') shown.style.cssText = value;
    else if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  patch(shown, [...wanted.childNodes]);
}

/**
 * Makes `parent` show `content`, changing only what differs, so that focus and selection outlive a refresh.
 * Elements match by tag and `data-key`. Of the listeners, only `onclick` is copied.
 * @param {Element} parent
 * @param {Content} content
 */
export function patch(parent, content) {
  const wanted = toNodes(content);
  const identities = new Set(wanted.map(identityOf));
  for (const child of [...parent.childNodes]) {
    if (!identities.has(identityOf(child))) child.remove();
  }
  /** @type {ChildNode | null} */
  let shown = parent.firstChild;
  for (const node of wanted) {
    if (shown && identityOf(shown) === identityOf(node)) {
      update(shown, node);
      shown = shown.nextSibling;
    } else {
      parent.insertBefore(node, shown);
    }
  }
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}
