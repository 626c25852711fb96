import type { UseQueryResult } from '@tanstack/react-query';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Unanswered } from '../ui/query-states.js';
import { BACK_TO_MODELS } from './catalogue.js';

/** The page of a model or a change, until it has loaded. */
export function Waiting({ query, what }: { query: UseQueryResult; what: string }) {
  return (
    <Page title="Models" back={BACK_TO_MODELS}>
      <Panel flush>
        <Unanswered query={query} what={what} />
      </Panel>
    </Page>
  );
}
