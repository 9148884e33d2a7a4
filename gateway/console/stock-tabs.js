// The heading that the pages about stock share.

import { element } from './dom.js';
import { controls, pageHeader } from './widgets.js';

const TABS = [
  ['SKUs', '#/'], ['Deliveries', '#/deliveries'], ['Warehouses', '#/warehouses'], ['Kits', '#/kits'],
];

/** @param {string} tab @param {Content[]} tools */
export const stockHeader = (tab, ...tools) => [
  pageHeader(tab === 'SKUs' ? 'Stock' : tab, controls(tools)),
  element('nav', { class: 'tabs', 'aria-label': 'Stock' }, TABS.map(([label, href]) =>
    element('a', { href, 'aria-current': label === tab ? 'page' : 'false' }, label))),
];
