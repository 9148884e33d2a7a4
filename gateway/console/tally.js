// Adds up what the nodes count, although each may come, go, restart or miss a question.

const OUTCOMES = /** @type {const} */ (['orders', 'carts', 'waitlisted', 'refused', 'limited']);

const noOutcomes = () => ({ orders: 0, carts: 0, waitlisted: 0, refused: 0, limited: 0 });

export class Tally {
  constructor() {
    this.totals = noOutcomes();
    /**
     * The units that were ordered.
     * @type {Map<string | null, number>}
     */
    this.channels = new Map();
    /** @type {Map<string, NodeActivity['outcomes']>} */
    this.baselines = new Map();
  }

  /**
   * Returns what has happened since the last reading.
   * @param {NodeActivity[]} nodes
   */
  add(nodes) {
    const gained = noOutcomes();
    const { baselines } = this;
    this.baselines = new Map();
    for (const { name, outcomes } of nodes) {
      const earlier = baselines.get(name);
      // It has restarted, or did not answer in time. Either way, its next reading says where it stands.
      if (earlier && OUTCOMES.some((each) => outcomes[each] < earlier[each])) continue;
      this.baselines.set(name, outcomes);
      // A newcomer may have been counting for another reader, so its first reading is only a baseline.
      if (!earlier) continue;
      for (const each of OUTCOMES) gained[each] += outcomes[each] - earlier[each];
      for (const { channel, units } of outcomes.channels) {
        const known = earlier.channels.find((each) => each.channel === channel);
        const gain = Number(units) - Number(known?.units ?? 0);
        if (gain > 0) this.channels.set(channel, (this.channels.get(channel) ?? 0) + gain);
      }
    }
    for (const each of OUTCOMES) this.totals[each] += gained[each];
    return gained;
  }
}
