import type { Total } from '../api/shapes.js';

/** A count that stopped early is shown as "1,000+". */
export function formatTotal({ total, totalIsLowerBound }: Total): string {
  return total.toLocaleString('en') + (totalIsLowerBound ? '+' : '');
}
