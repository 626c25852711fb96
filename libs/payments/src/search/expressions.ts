// An index on an expression serves only a query that spells it the same way.

export const field = (name: 'debtorAccount' | 'creditorAccount' | 'endToEndId'): string =>
  `((input ->> '${name}') COLLATE "C")`;

/** A declared saga's input may hold anything under that name. */
export const AMOUNT = `(CASE WHEN saga = 'payment' THEN (input -> 'amount' ->> 'value')::numeric END)`;

/** A file's payments share their time of acceptance. */
export const POSITION = 'coalesce(batch_position, 0)';
