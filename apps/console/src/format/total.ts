import type { Total } from '../api/shapes.js';
import { formatCount } from './count.js';

/** A count that stopped early is shown as "1,000+". */
export function formatTotal({ total, totalIsLowerBound }: Total): string {
  return formatCount(total) + (totalIsLowerBound ? '+' : '');
}
