import assert from 'node:assert/strict';
import { newId, type Bank } from '../bank.js';
import type { Tokens, Who } from './callers.js';
import { route } from './routes.js';
import { TRIED_MODEL } from './tried-model.js';

/** A thing's ids, each under the segment that comes before it in a path. */
export type Ids = Record<string, string>;
export type Kind = 'payment' | 'process' | 'failure' | 'endedProcess' | 'review' | 'endedReview';

type Found = Record<string, string> & { id: string };

/** Real things to try rules on. Each is made when it is first needed, and again once it has been spent. */
export class Things {
  private readonly made = new Map<Kind, Promise<Ids>>();
  private deployment: Promise<{ id: string }> | undefined;

  constructor(
    private readonly rig: { bank: Bank; tasks: { url: string } },
    private readonly tokens: Tokens,
  ) {}

  get(kind: Kind): Promise<Ids> {
    const ids = this.made.get(kind) ?? this[kind]();
    this.made.set(kind, ids);
    return ids;
  }

  forget(kind: Kind): void {
    this.made.delete(kind);
  }

  private async payment(): Promise<Ids> {
    const { bank } = this.rig;
    const order = await bank.order();
    const { correlationId, debtorAccount, creditorAccount } = order;
    await bank.as('client').pay(order);
    await bank.ended(order);
    const rows = `debtorAccount,creditorAccount,creditorName,amount,currency\n${debtorAccount},${creditorAccount},Harmless Supplies,1.00,EUR\n`;
    const file = await bank.as('client').files.send(new Blob([rows]));
    return { correlationId, accounts: debtorAccount, 'payment-files': file.id, sagas: 'payment' };
  }

  private async process(): Promise<Ids> {
    const deployment = await (this.deployment ??= this.rig.bank.as('modeller').deploy(TRIED_MODEL));
    const instance = await this.send('modeller', 'POST runtime/process-instances', {
      processDefinitionKey: 'tried',
    });
    const first = async (list: string, filter = '') =>
      (
        await this.send<{ data: [Found] }>(
          'auditor',
          `GET ${list}`,
          undefined,
          `processInstanceId=${instance.id}${filter}`,
        )
      ).data[0];
    const [task, withForm, subscription, timer, job] = await Promise.all([
      first('runtime/tasks', '&taskDefinitionKey=check'),
      first('runtime/tasks', '&taskDefinitionKey=fill'),
      first('runtime/event-subscriptions'),
      first('management/timer-jobs'),
      first('../external-job-api/jobs'),
    ]);
    await this.send('officer', 'PUT people/me');
    const variables = [{ name: 'note', value: 'kept' }];
    await this.send('modeller', `POST runtime/process-instances/${instance.id}/variables`, variables);
    await this.send('clerk', `POST runtime/tasks/${task.id}/variables`, [{ name: 'own', value: 1 }]);
    return {
      ...idsOf(instance.id, instance.processDefinitionId ?? '', task.id),
      ...(await this.addNotes('clerk', task.id)),
      deployments: deployment.id,
      resourcedata: 'tried.bpmn',
      'event-subscriptions': subscription.id,
      variables: 'note',
      withForm: withForm.id,
      waiting: subscription.executionId ?? '',
      timer: timer.id,
      jobs: job.id,
    };
  }

  /** A process whose external job is a dead letter. */
  private async failure(): Promise<Ids> {
    const ids = await this.process();
    const worker = { workerId: 'one' };
    const wanted = { ...worker, topic: 'far', lockDuration: 'PT1H', numberOfTasks: 100 };
    const jobs = await this.send<Found[]>('operator', 'POST ../external-job-api/acquire/jobs', wanted);
    const [job] = jobs.slice(-1) as [Found];
    await this.send('operator', `POST ../external-job-api/acquire/jobs/${job.id}/fail`, {
      ...worker,
      retries: 0,
    });
    return { ...ids, kind: 'deadletter-jobs', id: job.id };
  }

  private async endedProcess(): Promise<Ids> {
    const ids = await this.process();
    await this.send('operator', `DELETE runtime/process-instances/${ids.instance ?? ''}`);
    return ids;
  }

  /** Of the payer's payment. One question to the payer is open, and another has been answered with a file. */
  private async review(): Promise<Ids> {
    const order = await this.rig.bank.inReview('referral');
    const task = await this.send('officer', `GET runtime/tasks/${(await this.rig.bank.openTask(order)).id}`);
    const ask = () =>
      this.send('officer', `POST runtime/tasks/${task.id}/questions`, { to: 'sender', topics: ['purpose'] });
    const [open, answered] = [await ask(), await ask()];
    await this.send('payer', `POST questions/${answered.id}/answer`, formWith({ text: 'Enclosed' }));
    return {
      ...idsOf(task.processInstanceId ?? '', task.processDefinitionId ?? '', task.id),
      ...(await this.addNotes('officer', task.id)),
      correlationId: order.correlationId,
      questions: open.id,
      answered: answered.id,
    };
  }

  private async endedReview(): Promise<Ids> {
    const ids = await this.review();
    const order = { correlationId: ids.correlationId ?? '' };
    await this.rig.bank.decide(order, 'reject', 'officer-1');
    await this.rig.bank.ended(order);
    return ids;
  }

  private async addNotes(who: Who, taskId: string): Promise<Ids> {
    const task = `runtime/tasks/${taskId}`;
    const comment = await this.send(who, `POST ${task}/comments`, { message: newId() });
    const attachment = await this.send(who, `POST ${task}/attachments`, formWith({}));
    await this.send(who, `PUT ${task}/draft`, { variables: [] });
    return { comments: comment.id, attachments: attachment.id };
  }

  private async send<Result = Found>(
    who: Who,
    call: string,
    body?: unknown,
    query?: string,
  ): Promise<Result> {
    const operation = route(this.rig.tasks.url, call.replace(' ', ' /process-api/'));
    const { status, text } = await operation(this.tokens.of[who], { body, query });
    assert(status < 300, `${call} answered ${status}: ${text}`);
    return JSON.parse(text || 'null') as Result;
  }
}

function idsOf(instance: string, definition: string, task: string): Ids {
  const names = [
    'instance',
    'process-instances',
    'executions',
    'historic-process-instances',
    'cases',
    'activity',
  ];
  return {
    ...Object.fromEntries(names.map((name) => [name, instance])),
    'process-definitions': definition,
    tasks: task,
    'historic-task-instances': task,
  };
}

function formWith(fields: Record<string, string>): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  form.append('file', new Blob(['An invoice']), 'invoice.txt');
  return form;
}
