import { formatAmount } from '../format/amount.js';
import { labelOf } from '../format/words.js';
import { Detail, Details } from '../ui/details.js';
import { Moment } from '../ui/time.js';
import { asAmount, asMoment } from './facts.js';

const WIDE_FROM_CHARACTERS = 60;

export const isLong = (value: unknown) => JSON.stringify(value ?? '').length > WIDE_FROM_CHARACTERS;

/** Variables of any model, under their names. */
export function Values({ entries }: { entries: [string, unknown][] }) {
  return (
    <Details>
      {entries.map(([name, value], index) => (
        <Detail key={index} label={labelOf(name)} wide={isLong(value)}>
          <Value value={value} />
        </Detail>
      ))}
    </Details>
  );
}

function Value({ value }: { value: unknown }) {
  const amount = asAmount(value);
  const moment = asMoment(value);
  if (amount) return formatAmount(amount);
  if (moment) return <Moment at={moment} />;
  if (value === null || value === undefined || value === '') return '–';
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (Array.isArray(value) && value.every((item) => typeof item === 'string')) return value.join(', ') || '–';
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2);
}
