import { Cases, TaskSide } from '@countersign/cases';
import { Engine } from '@countersign/engine';
import { Module, type DynamicModule } from '@nestjs/common';
import { AuditedCasesController } from './audited-cases.controller.js';
import { CasesController } from './cases.controller.js';
import { ChangesController } from './changes.controller.js';
import { DataController } from './data.controller.js';
import { ExecutionVariablesController } from './execution-variables.controller.js';
import { ExecutionsController } from './executions.controller.js';
import { ExternalJobsController } from './external-jobs.controller.js';
import { HistoryController } from './history.controller.js';
import { IdentityLinksController } from './identity-links.controller.js';
import { InboxController } from './inbox.controller.js';
import { InstancesController } from './instances.controller.js';
import { JobsController } from './jobs.controller.js';
import { MigrationController } from './migration.controller.js';
import { QuestionsController } from './questions.controller.js';
import { ModelsController } from './models.controller.js';
import { RepositoryController } from './repository.controller.js';
import { TaskNotesController } from './task-notes.controller.js';
import { TaskVariablesController } from './task-variables.controller.js';
import { TasksController } from './tasks.controller.js';

/** Any valid token reaches these routes: the engine decides what each caller sees and may do. */
@Module({
  controllers: [
    RepositoryController,
    ModelsController,
    InstancesController,
    ExecutionsController,
    ExecutionVariablesController,
    MigrationController,
    TasksController,
    TaskVariablesController,
    TaskNotesController,
    IdentityLinksController,
    ExternalJobsController,
    DataController,
    JobsController,
    HistoryController,
    CasesController,
    AuditedCasesController,
    InboxController,
    ChangesController,
    QuestionsController,
  ],
})
export class ProcessApiModule {
  static of(side: TaskSide): DynamicModule {
    return {
      module: ProcessApiModule,
      providers: [
        { provide: Engine, useValue: side.engine },
        { provide: Cases, useValue: side.cases },
        { provide: TaskSide, useValue: side },
      ],
    };
  }
}
