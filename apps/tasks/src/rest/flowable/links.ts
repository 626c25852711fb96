import type { NestFastifyApplication } from '@nestjs/platform-fastify';

/** The routes that answer with a resource, or a page of them, that has an address of its own. */
const ADDRESSED =
  /^\/process-api\/(repository\/(deployments|process-definitions)|(runtime|query)\/(process-instances|executions|event-subscriptions|tasks)|management\/[\w-]+|(history|query)\/historic-(process|task)-instances)(?=(\/[^/?]+)?(\?|$))/;

type Linkable = Partial<Record<'id' | 'url' | 'processDefinitionId' | 'processDefinitionUrl', string>>;

/** Adds the `url` and `processDefinitionUrl` that Flowable's clients follow. */
export function addLinks(app: NestFastifyApplication): void {
  const fastify = app.getHttpAdapter().getInstance();
  fastify.addHook(
    'preSerialization',
    ({ url, protocol, host }, _reply, payload: Linkable & { data?: Linkable[] }, done) => {
      const collection = ADDRESSED.exec(url)?.[1]
        ?.replace('query/historic', 'history/historic')
        .replace('query/', 'runtime/');
      const base = `${protocol}://${host}/process-api`;
      for (const item of collection ? (payload.data ?? [payload]) : []) {
        const { id, processDefinitionId } = item;
        if (id) item.url = `${base}/${collection ?? ''}/${id}`;
        if (processDefinitionId)
          item.processDefinitionUrl = `${base}/repository/process-definitions/${processDefinitionId}`;
      }
      done(null, payload);
    },
  );
}
