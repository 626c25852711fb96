import { AuditKeys, AuditTrail, type Owner } from '@countersign/audit';
import { Roles, type Caller } from '@countersign/auth';
import type { JsonObject } from '@countersign/bpmn';
import type { Database, Queryable } from '@countersign/database';
import { ENGINE_RECORDS } from './audit/disagreements.js';
import { readDossier, type Dossier } from './audit/dossier.js';
import { readTrail, type Trail } from './audit/read-trail.js';
import { CallSlots } from './calls/call-slots.js';
import { Handlers, type WorkOptions } from './calls/handlers.js';
import { Command } from './commands/command.js';
import { GroupCommit } from './commands/group-commit.js';
import { InstanceLocks } from './commands/instance-locks.js';
import type { EngineContext, SagaPort } from './context.js';
import { notFound } from './denial.js';
import { Events } from './events/events.js';
import { ExternalJobs } from './external-jobs/external-jobs.js';
import { Changes } from './inbox/changes.js';
import { Inbox } from './inbox/inbox.js';
import { Team } from './inbox/team.js';
import { ExecutionVariables } from './instances/execution-variables.js';
import { Instances } from './instances/instances.js';
import { Migrations } from './instances/migrations.js';
import { SagaCommands } from './instances/saga-commands.js';
import { startableBy, type Startable } from './instances/startable.js';
import { Executor } from './jobs/executor.js';
import { Jobs } from './jobs/jobs.js';
import { LISTS, type ListName } from './queries/index.js';
import type { Page, Row } from './queries/listing.js';
import { Answers } from './questions/answers.js';
import { Questions } from './questions/questions.js';
import { Catalogue } from './repository/catalogue.js';
import { maySeeDefinition } from './repository/definition-sight.js';
import { Definitions, formOf } from './repository/definitions.js';
import { Deployments } from './repository/deployments.js';
import { Retention } from './retention/retention.js';
import { lockThoseFree } from './storage/instance-row.js';
import { StateStore } from './storage/state-store.js';
import { readActivity, type Activity } from './tasks/activity.js';
import { Drafts } from './tasks/drafts.js';
import { TaskEdits } from './tasks/edits.js';
import { Notes } from './tasks/notes.js';
import { Tasks } from './tasks/tasks.js';

export interface EngineOptions extends WorkOptions {
  /** Migrated with `EngineTables1798761700000`. */
  db: Database;
  sagas: SagaPort;
  /** Without them, the trail can be verified only by this process. */
  auditKeys?: AuditKeys;
  /** What a verification holds against the trail, if that is more than `ENGINE_RECORDS`. */
  records?: Owner;
  now?: () => number;
  /** How soon after a node dies its jobs are taken over. */
  leaseMs?: number;
  jobsAtOnce?: number;
  /** How many transactions may wait for code at once. Keep it well below the size of the pool. */
  callsAtOnce?: number;
  /** How long after an instance ends its history is purged. By default, never. */
  historyDays?: number;
  /** The groups to which a reviewer may put a question in their own words. No customer may be in one. */
  questionGroups?: readonly string[];
}

const PASSING_KEYS = AuditKeys.generate();
const TIMERS_AT_ONCE = 4;

/** One node of the BPMN engine. Any number may share a database. */
export class Engine {
  readonly audit: AuditTrail;
  readonly catalogue: Catalogue;
  readonly deployments: Deployments;
  readonly instances: Instances;
  readonly variables: ExecutionVariables;
  readonly events: Events;
  readonly migrations: Migrations;
  readonly forSagas: SagaCommands;
  readonly tasks: Tasks;
  readonly taskEdits: TaskEdits;
  readonly drafts: Drafts;
  readonly notes: Notes;
  readonly inbox: Inbox;
  readonly team: Team;
  readonly changes: Changes;
  readonly questions: Questions;
  readonly answers: Answers;
  readonly jobs: Jobs;
  readonly externalJobs: ExternalJobs;
  readonly retention: Retention;
  private readonly context: EngineContext;
  private executors: Executor[] = [];

  constructor(private readonly options: EngineOptions) {
    const { db, sagas, now = Date.now, leaseMs = 6_000, callsAtOnce = 8 } = options;
    this.changes = new Changes(db);
    const { auditKeys: keys = PASSING_KEYS, records: owner = ENGINE_RECORDS } = options;
    this.audit = new AuditTrail({ db, keys, now, owner });
    this.catalogue = new Catalogue(db);
    this.context = {
      audit: this.audit,
      changes: this.changes,
      questionGroups: options.questionGroups ?? [Roles.operators, Roles.supervisors],
      db,
      sagas,
      now,
      handlers: new Handlers(options),
      definitions: new Definitions(),
      groups: new GroupCommit(db, (tx, taskIds) => lockThoseFree(tx, 'task', taskIds)),
      locks: new InstanceLocks(db, (tx, row) => Command.of(this.context, tx, row)),
      slots: new CallSlots(callsAtOnce),
      states: new StateStore(),
    };
    this.instances = new Instances(this.context);
    this.deployments = new Deployments(this.context, this.instances);
    this.variables = new ExecutionVariables(this.context);
    this.events = new Events(this.context);
    this.migrations = new Migrations(this.context);
    this.forSagas = new SagaCommands(this.context);
    this.tasks = new Tasks(this.context);
    this.taskEdits = new TaskEdits(this.context);
    this.drafts = new Drafts(this.context, this.tasks);
    this.notes = new Notes(this.context);
    this.inbox = new Inbox(this.context, this.tasks);
    this.team = new Team(this.context);
    this.questions = new Questions(this.context);
    this.answers = new Answers(this.context);
    this.externalJobs = new ExternalJobs(this.context);
    this.retention = new Retention(this.context);
    this.jobs = new Jobs(this.context, leaseMs);
  }

  /** Until this is called, timers and async work wait for another node. */
  startJobs(): void {
    const { db, jobsAtOnce = 8, historyDays } = this.options;
    if (historyDays !== undefined) this.retention.start(historyDays);
    this.executors = [
      new Executor(db, this.jobs, { timer: true, atOnce: TIMERS_AT_ONCE }),
      new Executor(db, this.jobs, { timer: false, atOnce: jobsAtOnce }),
    ];
  }

  async stop(): Promise<void> {
    await Promise.all(this.executors.splice(0).map((executor) => executor.stop()));
    await this.jobs.stop();
    await this.retention.stop();
    this.changes.ring();
    await this.audit.stop();
    await this.context.handlers.close();
  }

  /** A page of what the caller may see. `query` is checked here. */
  list(caller: Caller, list: ListName, query: unknown = {}, db: Queryable = this.context.db): Promise<Page> {
    return LISTS[list].page(db, caller, query);
  }

  get(
    caller: Caller,
    list: ListName,
    id: string,
    options?: { includeProcessVariables: boolean },
  ): Promise<Row> {
    return LISTS[list].one(this.context.db, caller, id, options);
  }

  auditTrail(caller: Caller, instanceId: string): Promise<Trail> {
    return readTrail(this.context, caller, instanceId);
  }

  activity(caller: Caller, instanceId: string): Promise<Activity> {
    return readActivity(this.context, caller, instanceId);
  }

  startable(caller: Caller): Promise<Startable[]> {
    return startableBy(this.context, caller);
  }

  /** For auditors only: it asks nothing about the caller. */
  dossier(tx: Queryable, rootId: string): Promise<Dossier> {
    return readDossier(this.context, tx, rootId);
  }

  async definition(caller: Caller, id: string): Promise<Row> {
    const found = await this.get(caller, 'definitions', id);
    if (await maySeeDefinition(this.context, caller, found.id)) return found;
    throw notFound('process definition', id);
  }

  async resource(caller: Caller, deploymentId: string, name: string): Promise<Buffer> {
    const { resources } = await this.get(caller, 'deployments', deploymentId);
    const [row] = (resources as string[]).includes(name)
      ? await this.context.db.query<{ content: Buffer }>(
          'SELECT content FROM resources WHERE deployment_id = $1 AND name = $2',
          [deploymentId, name],
        )
      : [];
    if (!row) throw notFound('resource', name);
    return row.content;
  }

  async startForm(caller: Caller, definitionId: string): Promise<JsonObject | undefined> {
    const { id } = await this.definition(caller, definitionId);
    const definition = await this.context.definitions.get(this.context.db, id);
    return formOf(definition, definition.model.start)?.schema;
  }
}
