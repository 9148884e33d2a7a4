// What each role may do. The node enforces it; the console only leaves out what would be refused.

const ROLES = {
  sell: ['seller', 'shop', 'admin'],
  fulfil: ['seller', 'warehouse', 'shop', 'admin'],
  keepStock: ['warehouse', 'shop', 'admin'],
  administer: ['admin'],
};

/** @param {Key} key @param {keyof typeof ROLES} right */
export const may = (key, right) => ROLES[right].includes(key.role);
