import { decimalsOf } from '@countersign/money';
import { DateTime } from 'luxon';
import { Decimal } from '../reading/decimal.js';
import { isDate, readIban, type Faults } from '../reading/draft.js';
import { quote } from '../reading/payment-file.js';

/** The currencies that each sign can stand for. */
const SIGNS: Record<string, RegExp> = {
  '€': /EUR/,
  '£': /GBP/,
  '¥': /JPY|CNY/,
  '₹': /INR/,
  $: /D$|MXN|ARS|CLP|COP|UYU/,
};
const WITH_UNIT = /^(?:([A-Za-z]{3}|[€£¥₹$]) ?)?(.*?)(?: ?([A-Za-z]{3}|[€£¥₹$]))?$/;
const UNGROUPED = /^([+-]?\d*)(?:[.,](\d+))?$/;
/** In threes, or in India's twos. */
const GROUPS = /^[1-9]\d{0,2}([.,'’ ])(?:\d{3}\1)*\d{3}$|^[1-9]\d?,(?:\d\d,)+\d{3}$/;
const EITHER = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

const WITH_MONTH_NAME = ['d MMM yyyy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy'];

/**
 * An amount as a spreadsheet shows it, judged by itself: what the other rows look like proves nothing about this one.
 * `pointIsDecimal` is for files separated by commas, which only places with a decimal point write.
 */
export function readAmount(
  text: string | undefined,
  stated: string | undefined,
  pointIsDecimal: boolean,
  faults: Faults,
): { value: Decimal | undefined; currency: string | undefined } {
  if (text === undefined) return { value: undefined, currency: stated };
  const [, before, number = '', after] = WITH_UNIT.exec(text) ?? [];
  const unit = (before ?? after)?.toUpperCase();
  const currency = stated ?? (unit === '€' ? 'EUR' : unit?.length === 3 ? unit : undefined);
  const refuse = (fault: string) => {
    faults.reject('amount', `${quote(text)} ${fault}`);
    return { value: undefined, currency };
  };
  if (number && unit && currency && unit !== currency && !SIGNS[unit]?.test(currency)) {
    return refuse(`is not in the row's currency, ${quote(currency)}`);
  }

  const decimals = decimalsOf(currency ?? '') ?? 2;
  if (EITHER.test(number) && !(pointIsDecimal && decimals === 3 && number.includes('.'))) {
    const [whole = '', fraction = ''] = number.split(/[.,]/);
    const small = decimals === 3 ? `${number}0` : `at most ${decimals} decimals`;
    return refuse(
      `is ambiguous: the mark may set off thousands or decimals. Write ${whole}${fraction}, or ${small}`,
    );
  }
  const value = before && after ? undefined : parseNumber(number);
  return value
    ? { value: value.withDecimals(decimals), currency }
    : refuse('is not a number such as 1234.50');
}

function parseNumber(number: string): Decimal | undefined {
  const ungrouped = UNGROUPED.exec(number);
  if (ungrouped) return Decimal.parse(`${ungrouped[1] ?? ''}.${ungrouped[2] ?? ''}`);
  const [, sign = '', whole = '', mark, fraction = ''] = /^([+-]?)(.*?)(?:([.,])(\d+))?$/.exec(number) ?? [];
  // A mark that occurs twice sets off thousands, and then there are no decimals.
  const [groups, decimals] = mark && whole.includes(mark) ? [whole + mark + fraction, ''] : [whole, fraction];
  return GROUPS.test(groups) ? Decimal.parse(`${sign}${groups.replace(/\D/g, '')}.${decimals}`) : undefined;
}

/** Returns YYYY-MM-DD. With points the day comes first everywhere; with slashes and dashes it depends on the country. */
export function readDate(field: string, text: string | undefined, faults: Faults): string | undefined {
  if (text === undefined || isDate(text)) return text;
  const day = text.replace(/[T ](0?0:00(:00(\.0+)?)?Z?|12:00(:00)? AM)$/, '');
  const [first, second] = new Set(readings(day).filter(isDate));
  if (first && !second) return first;
  faults.reject(
    field,
    first
      ? `${quote(text)} is ambiguous: it may be ${first} or ${second}. Write it in that form`
      : `${quote(text)} is not a date such as 2027-01-31, with all four digits of the year`,
  );
  return undefined;
}

function readings(text: string): string[] {
  const iso = (year = '', month = '', day = '') =>
    `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  const yearFirst = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (yearFirst) return [iso(yearFirst[1], yearFirst[2], yearFirst[3])];
  const [, a, mark, b, year] = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})$/.exec(text) ?? [];
  if (year) return mark === '.' ? [iso(year, b, a)] : [iso(year, b, a), iso(year, a, b)];
  const words = text.slice(0, 40).replace(/[-,. ]+/g, ' ');
  return WITH_MONTH_NAME.flatMap(
    (format) => DateTime.fromFormat(words, format, { locale: 'en-US' }).toISODate() ?? [],
  );
}

/** Any text can be an account of ours, so it must be an IBAN only where the title says so or it looks like one. */
export function readAccount(field: string, text: string | undefined, titledIban: boolean, faults: Faults) {
  if (text === undefined) return undefined;
  if (/^\d([.,]\d+)?E\+\d+$/i.test(text)) {
    faults.reject(field, `${quote(text)} has lost digits in a spreadsheet. Format the column as text`);
  }
  const likeIban = /^[A-Z]{2}\d\d(?: ?[A-Z\d]){11,30}$/i.test(text);
  return titledIban || likeIban ? readIban(field, text, faults) : text;
}
