import type { Caller } from '@countersign/auth';
import type { Database, Transaction } from '@countersign/database';
import { Refusal, parseOrRefuse, plainText } from '@countersign/runtime';
import { z } from 'zod';
import { REPAIR } from '../reviews.js';
import type { NewRun } from '../runs/run.js';
import type { SagaDefinition } from '../saga-definition.js';
import { DeclarationEntity } from './declaration.entity.js';
import { declaredDefinition, requireStorable } from './declared-definition.js';

const YEAR_MS = 366 * 86_400_000;

export const sagaName = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,49}$/, 'must be up to 50 small letters, digits and hyphens');
const itemName = z
  .string()
  .regex(/^[A-Za-z][\w-]{0,49}$/, 'must be up to 50 letters, digits, hyphens and underscores');

const plan = z
  .array(
    z.union([
      z.strictObject({ step: itemName }),
      z.strictObject({
        approval: itemName,
        model: plainText(255),
        people: z.int().min(1).max(10),
        deadlineMs: z.int().min(1).max(YEAR_MS),
      }),
    ]),
  )
  .min(1)
  .max(50)
  .refine(
    (items) =>
      new Set(items.map((item) => ('step' in item ? item.step : item.approval))).size === items.length,
    'must give each step and approval a name of its own',
  );

export const declaration = z.strictObject({
  // Temporal looks a workflow's type up among the members of the bundle's exports.
  name: sagaName.refine(
    (name) => !['default', 'chunk', 'reconciliation'].includes(name) && !(name in {}),
    'is a reserved word',
  ),
  plan,
  inputSchema: z.looseObject({}).superRefine((schema, context) => {
    try {
      z.fromJSONSchema(schema);
    } catch (error) {
      context.addIssue(`must be a JSON Schema: ${(error as Error).message}`);
    }
  }),
  startableBy: z.array(plainText(255)).max(1_000),
});

export type Declaration = z.output<typeof declaration>;

/** Every saga by name: those in the workflow bundle, and those that teams have declared. */
export class Definitions {
  private readonly builtIn: Map<string, SagaDefinition>;

  constructor(
    private readonly db: Database,
    builtIn: SagaDefinition[],
  ) {
    this.builtIn = new Map(builtIn.map((definition) => [definition.name, definition]));
  }

  /** The first to declare a name owns it. Runs that have started keep their plan. */
  async declare(caller: Caller, sent: unknown): Promise<Declaration> {
    requireStorable(sent, []);
    const declared = parseOrRefuse(declaration, sent);
    const { name } = declared;
    const reserved = [REPAIR.model, ...[...this.builtIn.values()].flatMap(({ ownModels = [] }) => ownModels)];
    const borrowing = declared.plan.findIndex((item) => 'model' in item && reserved.includes(item.model));
    if (borrowing >= 0)
      throw Refusal.ofField('invalid', `plan.${borrowing}.model`, "is kept for Countersign's own sagas");
    await this.db.contendedTransaction(async ({ manager }) => {
      const repository = manager.getRepository(DeclarationEntity);
      const earlier = await repository.findOne({ where: { name }, lock: { mode: 'pessimistic_write' } });
      if (this.builtIn.has(name) || (earlier && earlier.owner !== caller.subject)) {
        throw Refusal.ofField('conflict', 'name', 'belongs to a saga that somebody else declared');
      }
      const row = { ...declared, owner: caller.subject, declaredAt: new Date() };
      await (earlier ? repository.update({ name }, row) : repository.insert(row));
    });
    return declared;
  }

  /** Throws a `Refusal` if there is none. */
  async named(name: string, tx?: Transaction): Promise<SagaDefinition> {
    const builtIn = this.builtIn.get(name);
    if (builtIn) return builtIn;
    const repository = (tx?.manager ?? this.db.orm).getRepository(DeclarationEntity);
    const row = sagaName.safeParse(name).success ? await repository.findOneBy({ name }) : null;
    if (!row) throw new Refusal('not-found', 'No saga of that name has been declared.');
    return declaredDefinition(row);
  }

  /** As a run sees it: with the plan that it started with. It lets nobody start or read anything. */
  ofRun({ saga: name, plan }: NewRun): SagaDefinition {
    const definition = plan
      ? declaredDefinition({ name, plan, owner: '', inputSchema: {}, startableBy: [] })
      : this.builtIn.get(name);
    if (!definition) throw new Error(`Expected this release to know the saga ${name}, but it does not.`);
    return definition;
  }
}
