import { isJsonObject, type Execution, type Json, type Task } from '@countersign/bpmn';
import { wordsOf } from './words.js';

/** What a task's row in the inbox says, and is found by. */
export interface Summary {
  cause: string;
  counterparty: string | undefined;
  amount: string | undefined;
  currency: string | undefined;
  words: string;
}

const COUNTERPARTIES = ['counterparty', 'customerName', 'applicantName'];
const PAYMENT_TEXTS = ['debtorName', 'debtorAccount', 'creditorAccount', 'endToEndId', 'remittance'];
const DECIMAL = /^-?\d{1,40}(\.\d{1,40})?$/;
const MAX_TEXT_LENGTH = 255;
const MAX_WORDS = 100;

/** Reads a review's facts, or the variables of any other model by the names that docs/console.md lists. */
export function summaryOf(execution: Execution, task: Task, review: boolean): Summary {
  const { definitionId, businessKey } = execution.process;
  const payment = execution.variable('payment');
  const money = member(payment, 'amount') ?? execution.variable('amount');
  const value = textOf(member(money, 'value') ?? money);
  const amount = value && DECIMAL.test(value) ? value : undefined;
  const currency = amount && textOf(member(money, 'currency') ?? execution.variable('currency'));
  const counterparty = [
    member(payment, 'creditorName'),
    ...COUNTERPARTIES.map((name) => execution.variable(name)),
  ]
    .map(textOf)
    .find(Boolean);
  const texts = [businessKey, counterparty, amount, currency, task.name].concat(
    PAYMENT_TEXTS.map((name) => textOf(member(payment, name))),
  );
  return {
    cause:
      (review && textOf(execution.variable('cause'))) || definitionId.slice(0, definitionId.indexOf(':')),
    counterparty,
    amount,
    currency,
    words: wordsOf(texts.join(' ')).slice(0, MAX_WORDS).join(' '),
  };
}

function member(value: Json | undefined, name: string): Json | undefined {
  return value !== undefined && isJsonObject(value) ? value[name] : undefined;
}

function textOf(value: Json | undefined): string | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  // A cut may halve a character, and a variable may hold what no text column can.
  return String(value)
    .slice(0, MAX_TEXT_LENGTH)
    .replace(/[\p{Cc}\p{Cs}]/gu, ' ');
}
