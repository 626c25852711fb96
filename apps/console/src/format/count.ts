import type { Total } from '../api/shapes.js';

export function formatCount(count: number): string {
  return count.toLocaleString('en');
}

/** A count that stopped early is shown as "1,000+". */
export function formatTotal({ total, totalIsLowerBound }: Total): string {
  return formatCount(total) + (totalIsLowerBound ? '+' : '');
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}
