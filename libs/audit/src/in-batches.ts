import type { Queryable } from '@countersign/database';

/** The rows of a query of any size, a few at a time. `tx` serves one such query at once. */
export async function* inBatches<Row>(tx: Queryable, query: string, size = 500): AsyncGenerator<Row> {
  await tx.query(`DECLARE batches NO SCROLL CURSOR FOR ${query}`);
  for (let full = true; full;) {
    const rows = await tx.query<Row>(`FETCH ${size} FROM batches`);
    full = rows.length === size;
    yield* rows;
  }
  await tx.query('CLOSE batches');
}
