import { startProcess, type Start } from '@countersign/bpmn';
import type { Transaction } from '@countersign/database';
import { principal } from '../access.js';
import { Command } from '../commands/command.js';
import { LoadedRun } from '../commands/loaded-run.js';
import type { EngineContext } from '../context.js';
import type { Definition } from '../repository/definitions.js';

type Beginning = Pick<Start, 'instanceId' | 'startedBy'> &
  Partial<Start> & { name?: string | null | undefined };

/** The first command of a new instance. It needs no lock, since nobody can see the instance until it commits. */
export function beginInstance(
  context: EngineContext,
  tx: Transaction,
  definition: Definition,
  { name = null, variables = [], businessKey = null, ...start }: Beginning,
): Command {
  const { instanceId, startedBy } = start;
  const loaded = new LoadedRun(context, tx, [definition], (runContext) =>
    startProcess({ ...start, definitionId: definition.id, businessKey, variables }, runContext),
  );
  const involved = startedBy === null ? [] : [principal.user(startedBy)];
  const row = {
    id: instanceId,
    state: null,
    review: null,
    involved,
    auditSeq: 0,
    auditHash: Buffer.alloc(0),
  };
  return new Command(context, tx, row, loaded, { name });
}
