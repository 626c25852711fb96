import { Run, type Execution, type Form, type InstanceState, type RunContext } from '@countersign/bpmn';
import type { Queryable } from '@countersign/database';
import { v7 as orderedUuid } from 'uuid';
import type { EngineContext } from '../context.js';
import { formOf, type Definition } from '../repository/definitions.js';

/** A run, with the definitions that its tokens are in at hand, since the stepper cannot fetch them. */
export class LoadedRun {
  readonly run: Run;

  static async resume(
    context: EngineContext,
    db: Queryable,
    stored: InstanceState | null,
  ): Promise<LoadedRun> {
    const state = stored ?? { lastTokenId: 0, tokens: {} };
    const ids = new Set(Object.values(state.tokens).flatMap(({ process }) => process?.definitionId ?? []));
    const definitions = await Promise.all([...ids].map((id) => context.definitions.get(db, id)));
    return new LoadedRun(definitions, context.now(), (runContext) => new Run(state, runContext));
  }

  constructor(
    private readonly definitions: Definition[],
    now: number,
    begin: (context: RunContext) => Run,
  ) {
    this.run = begin({ now, newId: orderedUuid, model: (id) => this.definition(id).model });
  }

  formAt({ process, node }: Execution): Form | undefined {
    return formOf(this.definition(process.definitionId), node);
  }

  private definition(id: string): Definition {
    const definition = this.definitions.find((candidate) => candidate.id === id);
    if (!definition) throw new Error(`Expected the definition ${id} to have been loaded.`);
    return definition;
  }
}
