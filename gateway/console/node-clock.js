// The node's time. A change is stamped with it, since the browser's clock may be anywhere.

import { get } from './api.js';

/** What to add to the browser's clock. */
let offsetMs = -Infinity;

export const nodeNow = () => Date.now() + offsetMs;
export const nodeTime = () => new Date(nodeNow()).toISOString();

/**
 * Also sets the clock.
 * @param {AbortSignal} signal
 */
export async function readCluster(signal) {
  const sentAt = Date.now();
  /** @type {Cluster} */
  const cluster = await get('/v1/cluster', {}, signal);
  // The node read its clock between the question and the answer. A slow answer must not spoil a quick one.
  const now = Date.parse(cluster.now);
  const [least, most] = [now - Date.now(), now - sentAt + 1];
  if (offsetMs < least || offsetMs > most) offsetMs = least;
  return cluster;
}
