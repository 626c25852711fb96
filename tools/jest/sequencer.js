import Sequencer from '@jest/test-sequencer';

/** With no record of times, Jest starts with the largest files. These are small, and take minutes. */
const LONGEST = ['console/console', 'seam/outages', 'simulation/simulation', '/e2e/'];

const rankOf = ({ path }) => [...LONGEST, ''].findIndex((part) => path.includes(part));

/** Starts the long suites first, so that no worker is left to run one alone at the end. */
export default class LongestFirst extends Sequencer {
  async sort(tests) {
    return (await super.sort(tests)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
