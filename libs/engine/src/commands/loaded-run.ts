import { Run, type Execution, type Form, type RunContext } from '@countersign/bpmn';
import type { Queryable } from '@countersign/database';
import { v7 as orderedUuid } from 'uuid';
import type { EngineContext } from '../context.js';
import { formOf, type Definition } from '../repository/definitions.js';
import type { StoredState } from '../storage/state-store.js';

/** A run, with the definitions that its tokens are in at hand, since the stepper cannot fetch them. */
export class LoadedRun {
  readonly run: Run;
  private readonly definitions = new Map<string, Definition>();

  static async resume(context: EngineContext, db: Queryable, stored: StoredState | null): Promise<LoadedRun> {
    const loaded = new LoadedRun(
      context,
      db,
      [],
      (runContext) => new Run({ lastTokenId: 0, tokens: {} }, runContext),
    );
    await loaded.reload(stored);
    return loaded;
  }

  constructor(
    private readonly context: EngineContext,
    private readonly db: Queryable,
    definitions: Definition[],
    begin: (context: RunContext) => Run,
  ) {
    for (const definition of definitions) this.add(definition);
    this.run = begin({ now: context.now(), newId: orderedUuid, model: (id) => this.definition(id).model });
  }

  async reload(stored: StoredState | null): Promise<void> {
    const { context, db } = this;
    const { apart, ...state } = stored ?? { lastTokenId: 0, tokens: {} };
    this.run.adopt(state, apart ? await context.states.read(db, apart) : undefined);
    for (const id of this.run.stored.definitionIds)
      if (!this.definitions.has(id)) this.add(await context.definitions.get(db, id));
  }

  /** Returns its id. */
  add(definition: Definition): string {
    this.definitions.set(definition.id, definition);
    return definition.id;
  }

  formAt({ process, node }: Execution): Form | undefined {
    return formOf(this.definition(process.definitionId), node);
  }

  private definition(id: string): Definition {
    const definition = this.definitions.get(id);
    if (!definition) throw new Error(`Expected the definition ${id} to have been loaded.`);
    return definition;
  }
}
