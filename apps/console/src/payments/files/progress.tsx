import type { LineStatus, PaymentFile } from '@countersign/client';
import { Progress as Bar } from '@mantine/core';
import { formatAmount } from '../../format/amount.js';
import { formatCount } from '../../format/count.js';

const COLOURS: [LineStatus, string][] = [
  ['settled', 'green.7'],
  ['in_review', 'yellow.6'],
  ['rejected', 'red.7'],
  ['blocked', 'red.9'],
  ['cancelled', 'gray.6'],
];

/** What is left blank is still to be paid. */
export function Progress({ file, size = 'md' }: { file: PaymentFile; size?: 'md' | 'xl' }) {
  const { counts, transactions } = file;
  return (
    <Bar.Root
      size={size}
      role="progressbar"
      aria-label="Payments ended"
      aria-valuemin={0}
      aria-valuemax={transactions}
      aria-valuenow={endedOf(file)}
    >
      {COLOURS.map(([status, color]) => (
        <Bar.Section
          key={status}
          value={(100 * counts[status]) / Math.max(1, transactions)}
          color={color}
          withAria={false}
        />
      ))}
    </Bar.Root>
  );
}

export function progressInWords(file: PaymentFile): string {
  return `${formatCount(endedOf(file))} of ${formatCount(file.transactions)} ended`;
}

export function sumsOf({ sumsByCurrency }: PaymentFile): string[] {
  return Object.entries(sumsByCurrency).map(([currency, value]) => formatAmount({ value, currency }));
}

export function nameOf({ name, messageId, id }: PaymentFile): string {
  return name ?? messageId ?? id;
}

function endedOf({ counts }: PaymentFile): number {
  return counts.settled + counts.rejected + counts.cancelled + counts.blocked;
}
