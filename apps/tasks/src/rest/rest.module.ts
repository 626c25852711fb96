import { Cases, TaskSide } from '@countersign/cases';
import { Engine } from '@countersign/engine';
import { Module, type DynamicModule } from '@nestjs/common';
import { AuditedCasesController } from './cases/audited-cases.controller.js';
import { CasesController } from './cases/cases.controller.js';
import { QuestionsController } from './cases/questions.controller.js';
import { HistoryController } from './history/history.controller.js';
import { RecordsController } from './history/records.controller.js';
import { ChangesController } from './inbox/changes.controller.js';
import { InboxController } from './inbox/inbox.controller.js';
import { ExecutionVariablesController } from './instances/execution-variables.controller.js';
import { ExecutionsController } from './instances/executions.controller.js';
import { InstancesController } from './instances/instances.controller.js';
import { MigrationController } from './instances/migration.controller.js';
import { ExternalJobsController } from './jobs/external-jobs.controller.js';
import { JobsController } from './jobs/jobs.controller.js';
import { CatalogueController } from './repository/catalogue.controller.js';
import { DefinitionsController } from './repository/definitions.controller.js';
import { DeploymentsController } from './repository/deployments.controller.js';
import { DraftsController } from './tasks/drafts.controller.js';
import { IdentityLinksController } from './tasks/identity-links.controller.js';
import { TaskNotesController } from './tasks/task-notes.controller.js';
import { TaskVariablesController } from './tasks/task-variables.controller.js';
import { TasksController } from './tasks/tasks.controller.js';

/** Any valid token reaches these routes: the engine decides what each caller sees and may do. */
@Module({
  controllers: [
    DeploymentsController,
    DefinitionsController,
    CatalogueController,
    InstancesController,
    ExecutionsController,
    ExecutionVariablesController,
    MigrationController,
    TasksController,
    TaskVariablesController,
    DraftsController,
    TaskNotesController,
    IdentityLinksController,
    ExternalJobsController,
    RecordsController,
    JobsController,
    HistoryController,
    CasesController,
    AuditedCasesController,
    InboxController,
    ChangesController,
    QuestionsController,
  ],
})
export class RestModule {
  static of(side: TaskSide): DynamicModule {
    return {
      module: RestModule,
      providers: [
        { provide: Engine, useValue: side.engine },
        { provide: Cases, useValue: side.cases },
        { provide: TaskSide, useValue: side },
      ],
    };
  }
}
