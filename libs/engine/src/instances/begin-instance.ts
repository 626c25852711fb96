import { startProcess, type JsonObject, type Variable } from '@countersign/bpmn';
import type { Transaction } from '@countersign/database';
import { principal } from '../access.js';
import { Command } from '../commands/command.js';
import { LoadedRun } from '../commands/loaded-run.js';
import type { EngineContext } from '../context.js';
import type { Definition } from '../repository/definitions.js';

interface Beginning {
  instanceId: string;
  startedBy: string | null;
  businessKey?: string | null | undefined;
  name?: string | null | undefined;
  variables?: Variable[] | undefined;
  facts?: JsonObject;
}

/** The first command of a new instance. It needs no lock, since nobody can see the instance until it commits. */
export function beginInstance(
  context: EngineContext,
  tx: Transaction,
  definition: Definition,
  beginning: Beginning,
): Command {
  const { instanceId, startedBy, facts, variables = [], businessKey = null, name = null } = beginning;
  const identity = { definitionId: definition.id, businessKey, startedBy };
  const loaded = new LoadedRun([definition], context.now(), (runContext) =>
    startProcess({ ...identity, instanceId, variables, facts }, runContext),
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
  return new Command(context, tx, row, loaded, {
    ...identity,
    name,
    startElement: definition.model.start.id,
  });
}
