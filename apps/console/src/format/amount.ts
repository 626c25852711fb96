import type { Amount } from '@countersign/client';

/** Groups the digits and changes nothing else: no float, no rounding, and the decimals as they were sent. */
export function formatAmount({ value, currency }: Amount): string {
  const grouped = value.replace(/\d+/, (whole) => BigInt(whole).toLocaleString('en'));
  return `${grouped} ${currency}`;
}
