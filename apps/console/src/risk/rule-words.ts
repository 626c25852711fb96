import type { RiskRule } from '@countersign/client';
import { Duration } from 'luxon';
import { formatAmount } from '../format/amount.js';

export const KINDS: Record<RiskRule['kind'], string> = {
  'payment-limit': 'Limit per payment',
  'large-payment': 'Large payment',
  'daily-limit': 'Limit per day',
  velocity: 'Velocity',
  'new-payee': 'New payee',
};

export const ACTIONS: Record<RiskRule['action'], string> = {
  refer: 'Refer',
  refuse: 'Refuse',
  pass: 'Exempt',
};

/** Which payments a rule catches. */
export function conditionOf(rule: RiskRule): string {
  const sum = (value: string) => formatAmount({ value, currency: rule.currency ?? '' }).trim();
  switch (rule.kind) {
    case 'payment-limit':
      return `A payment of over ${sum(rule.amount)}`;
    case 'large-payment':
      return `A payment of ${sum(rule.amount)} or more`;
    case 'daily-limit':
      return `A payment that takes the day's total over ${sum(rule.amount)}`;
    case 'velocity':
      return `A payment beyond ${rule.count} in ${span(rule.seconds)}`;
    case 'new-payee': {
      const size = rule.amount && /[1-9]/.test(rule.amount) ? ` of ${sum(rule.amount)} or more` : '';
      return `A payment${size} to ${rule.seconds ? `a payee known for less than ${span(rule.seconds)}` : 'a new payee'}`;
    }
  }
}

function span(seconds: number): string {
  return Duration.fromObject({ seconds }, { locale: 'en' })
    .shiftTo('days', 'hours', 'minutes', 'seconds')
    .removeZeros()
    .toHuman();
}
