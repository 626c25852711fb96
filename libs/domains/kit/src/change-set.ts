import { toJson } from '@countersign/database';

/**
 * The rows that one transaction has locked, and what it does to them. A row that was not found is inserted
 * plainly: if another transaction got there first, the insert fails and the whole is run again.
 */
export class ChangeSet<Row> {
  private readonly loaded: Map<string, Row>;
  private readonly changed = new Map<string, Row>();

  constructor(
    rows: Row[],
    private readonly keyOf: (row: Row) => string,
  ) {
    this.loaded = new Map(rows.map((row) => [keyOf(row), row]));
  }

  get isEmpty(): boolean {
    return this.changed.size === 0;
  }

  get(key: string): Row | undefined {
    return this.changed.get(key) ?? this.loaded.get(key);
  }

  put(row: Row): void {
    this.changed.set(this.keyOf(row), row);
  }

  /** The new rows and the changed rows, each as JSON. Sorted, so that two inserters cannot deadlock. */
  toParameters(shape: (row: Row) => unknown = (row) => row): [inserts: string, updates: string] {
    const inserts: unknown[] = [];
    const updates: unknown[] = [];
    for (const key of [...this.changed.keys()].sort()) {
      (this.loaded.has(key) ? updates : inserts).push(shape(this.changed.get(key) as Row));
    }
    return [toJson(inserts), toJson(updates)];
  }
}
