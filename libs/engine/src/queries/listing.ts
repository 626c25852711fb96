import type { Caller } from '@countersign/auth';
import type { JsonObject } from '@countersign/bpmn';
import { Database, queryWith, type Bind, type Queryable } from '@countersign/database';
import { parseOrRefuse } from '@countersign/runtime';
import { z } from 'zod';
import { visibleTo } from '../access.js';
import { notFound } from '../denial.js';
import type { VariableColumns } from './by-variables.js';
import { flag, integer, type Filter } from './filters.js';
import { describeVariables, type DescribedVariable } from './variables.js';

export type Row = Record<string, unknown> & { id: string };

export interface Page<Item = Row> {
  data: Item[];
  total: number;
  totalIsLowerBound?: true;
  start: number;
  sort: string;
  order: string;
  size: number;
}

export interface ListingSpec {
  /** What one row is called, and the filter that picks it by id. */
  what: string;
  idFilter?: string;
  select: string;
  from: string;
  where?: string;
  /** The same test for a narrow query, worded so that no plan prefers a partial index that was once small. */
  narrowWhere?: string;
  /** Unless `from` has an instance `i`, which decides who sees a row, every caller sees them all. */
  public?: boolean;
  filters: Record<string, Filter>;
  /** The first is the default, and breaks ties. An index can serve the first of several columns, but not a row of them. */
  sorts: Record<string, string | string[]>;
  /** Rows have `variables`, with this scope, which `includeProcessVariables` fills. */
  variables?: DescribedVariable['scope'];
  /** Where a task's own variables are, for `includeTaskLocalVariables`. */
  locals?: VariableColumns;
  finish?: (row: Row) => Row;
}

export type Query = Record<string, unknown> & {
  start: number;
  size: number;
  sort: string;
  order: 'asc' | 'desc';
};

/** How the rows of a query are found, and counted up to a limit. */
export interface Plan {
  where(bind: Bind): string;
  /** Selects `seen`, the rows that it looked at, and `total`. It stops at one more than `countLimit`. */
  count(bind: Bind): string;
  countLimit: number;
}

/** Counting is linear, so it stops this far past the start of the page. */
const COUNT_AHEAD = 10_000;
/** Those of `one`, of a page by default, and of the largest. */
const USUAL_SIZES = [2, 10, 1_000];

/** A list that is filtered, sorted and paged in Flowable's manner. Column aliases are its field names. */
export class Listing {
  readonly schema: z.ZodObject;

  constructor(protected readonly spec: ListingSpec) {
    const sorts = Object.keys(spec.sorts);
    this.schema = z.strictObject({
      ...Object.fromEntries(
        Object.entries(spec.filters).map(([name, { schema }]) => [name, schema.nullish()]),
      ),
      ...(spec.variables && { includeProcessVariables: flag.nullish() }),
      ...(spec.locals && { includeTaskLocalVariables: flag.nullish() }),
      // Nothing has a tenant.
      withoutTenantId: flag.nullish(),
      start: integer.pipe(z.number().min(0).max(10_000_000)).default(0),
      size: integer.pipe(z.number().min(0).max(1_000)).default(10),
      sort: z.enum(sorts).default(sorts[0] ?? ''),
      order: z.enum(['asc', 'desc']).default('asc'),
    });
  }

  async page(db: Queryable, caller: Caller, input: unknown): Promise<Page> {
    const query = parseOrRefuse(this.schema, input) as Query;
    const { start, size, sort, order } = query;
    const { select, from, sorts, variables, locals } = this.spec;
    const plan = this.plan(caller, query);
    const extra = [
      query.includeProcessVariables ? ', i.variables, i.variable_types' : '',
      locals && query.includeTaskLocalVariables
        ? `, ${locals.values} AS locals, ${locals.types} AS local_types`
        : '',
    ].join('');
    const orderBy = [...new Set([sorts[sort], Object.values(sorts)[0]].flat())].map(
      (column = '') => `${column} ${order}`,
    );
    const rows = await this.run<Row>(db, query, (bind) => {
      // PostgreSQL keeps no plan for a statement whose limit it cannot see.
      const usual = start === 0 && USUAL_SIZES.includes(size);
      const paging = usual ? `LIMIT ${size}` : `LIMIT ${bind(size)} OFFSET ${bind(start)}`;
      return `SELECT ${select}${extra} FROM ${from} WHERE ${plan.where(bind)} ORDER BY ${orderBy.join()} ${paging}`;
    });
    const data = rows.map((row) => {
      const finished = this.spec.finish?.(row) ?? row;
      return variables ? withVariables(finished, variables) : finished;
    });
    const page = { data, total: start + data.length, start, sort, order, size: data.length };
    if (data.length < size && (data.length > 0 || start === 0)) return page;

    const [counted] = await this.run<{ seen: number; total: number }>(db, query, (bind) => plan.count(bind));
    const { seen = 0, total = 0 } = counted ?? {};
    return seen > plan.countLimit
      ? { ...page, total: Math.max(total, page.total + 1), totalIsLowerBound: true }
      : { ...page, total };
  }

  async one(db: Queryable, caller: Caller, id: string, options: object = {}): Promise<Row> {
    const { what, idFilter = 'id' } = this.spec;
    const { data } = await this.page(db, caller, { ...options, [idFilter]: id, size: 2 });
    if (!data[0]) throw notFound(what, id);
    return data[0];
  }

  protected plan(caller: Caller, query: Query, also: (bind: Bind) => string[] = () => []): Plan {
    const where = (bind: Bind) => {
      const visible = this.spec.public ? 'true' : visibleTo(caller, bind);
      const always = (this.isNarrow(query) ? this.spec.narrowWhere : undefined) ?? this.spec.where ?? 'true';
      return [always, visible, ...this.conditions(query, bind), ...also(bind)].join(' AND ');
    };
    const limit = query.start + COUNT_AHEAD;
    return {
      where,
      countLimit: limit,
      count: (bind) => `
        SELECT count(*)::int AS seen, count(*)::int AS total
        FROM (SELECT FROM ${this.spec.from} WHERE ${where(bind)} LIMIT ${bind(limit + 1)}) counted`,
    };
  }

  protected conditions(query: Query, bind: Bind): string[] {
    return this.given(query).map(([name, filter]) => `(${filter.where(query[name] as never, bind)})`);
  }

  protected isNarrow(query: Query): boolean {
    return this.given(query).some(([, { narrow }]) => narrow);
  }

  private given(query: Query): [string, Filter][] {
    return Object.entries(this.spec.filters).filter(
      ([name]) => query[name] !== undefined && query[name] !== null,
    );
  }

  /** The commonest shapes are prepared. The rest are too many to keep, and their best plans depend on their values. */
  private run<Result>(db: Queryable, query: Query, write: (bind: Bind) => string): Promise<Result[]> {
    const given = this.given(query);
    const common =
      this.isNarrow(query) && given.length <= 2 && !given.some(([, { manyShapes }]) => manyShapes);
    return queryWith(common && db instanceof Database ? db.lookups : db, write, { prepared: common });
  }
}

function withVariables(
  { variables, variable_types, locals, local_types, ...row }: Row,
  scope: DescribedVariable['scope'],
): Row {
  const describe = (values: unknown, types: unknown, as: typeof scope) =>
    describeVariables((values ?? {}) as JsonObject, types as Record<string, string> | undefined, as);
  return {
    ...row,
    variables: [...describe(variables, variable_types, scope), ...describe(locals, local_types, 'local')],
  };
}
