import { AUDIT_TABLES } from '@countersign/audit';
import { SqlMigration } from '@countersign/database';
import { EVENT_TABLES } from './events/tables.js';
import { INBOX_TABLES } from './inbox/tables.js';
import { INSTANCE_TABLES } from './instances/tables.js';
import { JOB_TABLES } from './jobs/tables.js';
import { QUESTION_TABLES } from './questions/tables.js';
import { RECORD_TABLES } from './records/tables.js';
import { REPOSITORY_TABLES } from './repository/tables.js';
import { TASK_TABLES } from './tasks/tables.js';

/**
 * A running instance is one row: `instances.state` is the truth, so locking and loading it is one statement.
 * The other tables are written from it in the same transaction, for queries. They have no foreign keys, which would
 * make every command lock its definition's row.
 */
export class EngineTables1798761700000 extends SqlMigration {
  readonly name = 'EngineTables1798761700000';
  protected readonly sql = [
    REPOSITORY_TABLES,
    INSTANCE_TABLES,
    TASK_TABLES,
    INBOX_TABLES,
    QUESTION_TABLES,
    JOB_TABLES,
    EVENT_TABLES,
    AUDIT_TABLES,
    RECORD_TABLES,
  ].join('');
}
