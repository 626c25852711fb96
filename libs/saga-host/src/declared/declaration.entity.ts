import type { Plan } from '@countersign/saga';
import { EntitySchema } from 'typeorm';

export interface DeclarationRow {
  name: string;
  /** The subject that declared it. Its worker reads the saga's runs. */
  owner: string;
  plan: Plan;
  /** JSON Schema. */
  inputSchema: object;
  /** Token subjects. */
  startableBy: string[];
  declaredAt: Date;
}

export const DeclarationEntity = new EntitySchema<DeclarationRow>({
  name: 'declaration',
  columns: {
    name: { type: 'text', primary: true },
    owner: { type: 'text' },
    plan: { type: 'jsonb' },
    inputSchema: { type: 'jsonb', name: 'input_schema' },
    startableBy: { type: 'text', array: true, name: 'startable_by' },
    declaredAt: { type: 'timestamptz', name: 'declared_at' },
  },
});
